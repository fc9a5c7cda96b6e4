// The executable form of a PTX instruction, and the registers on which it operates.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "emulator/ptx/syntax.h"

namespace emulator {

inline constexpr unsigned kLanes = 32;

// Bit i stands for lane i.
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class Visit>
[[gnu::always_inline]] inline void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

// A register holds one value for each lane of a warp, and is aligned to 64 bytes:
// - a predicate is one LaneMask;
// - a type of up to 32 bits is 32 values of 4 bytes. A reader of a narrower type ignores the upper bits, and a writer
//   extends the value to 32 bits, with its sign if the type is signed;
// - a 64-bit type is 32 values of 8 bytes.
// A constant has the same form, with its value in every lane.
//
// A Slot locates one of them: a register by its byte offset in the frame, and a constant by its address.
using Slot = std::uintptr_t;
inline constexpr Slot kMaxFrameBytes = Slot{1} << 22;  // Linux maps no data below this address.

struct Instruction;
struct Warp;

// The operands of one instruction in one frame. The destinations come first, followed by the sources.
class Operands {
 public:
  Operands(const Slot* slots, std::byte* frame) : slots_(slots), frame_(frame) {}

  // Returns operand `index` as an array of kLanes values, or for a predicate as one LaneMask.
  template <class T>
  [[nodiscard, gnu::always_inline]] T* get(std::size_t index) const {
    const Slot slot = slots_[index];
    const std::uintptr_t address = slot < kMaxFrameBytes ? reinterpret_cast<std::uintptr_t>(frame_) + slot : slot;
    return static_cast<T*>(__builtin_assume_aligned(std::bit_cast<void*>(address), 64));
  }

 private:
  const Slot* slots_;
  std::byte* frame_;
};

// Executes an instruction for `lanes`, which is not empty, and leaves the other lanes of each destination unchanged. A
// destination may be the same register as a source. An inactive lane of a source holds an arbitrary value.
using Handler = void (*)(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp);

// How an uninitialized source affects an instruction's destinations.
enum class Dataflow : std::uint8_t {
  kArithmetic,  // Every bit of a source may affect the result.
  kCopy,        // The only source is copied.
  kBitwise,     // The result may depend on only some bits of a source: logic, shifts, packing, integer narrowing.
  kSelect,      // selp: the sources are the two values and the predicate.
  kAnd,         // and.pred, whose result is defined if one source is defined and false.
  kOr,          // or.pred, whose result is defined if one source is defined and true.
  kCustom,      // The instruction is not a function of its sources in one lane.
};

struct TypedOperand {
  ptx::Operand operand;  // A name, a literal or a sink.
  ptx::Type type;        // The type as which the handler accesses it.
};

// The name of the predicate register that holds the carry flag. Every function has it.
inline constexpr std::string_view kCarryFlagName = "%carry";

// Whether an instruction can change the order of execution.
enum class Control : std::uint8_t {
  kNone,    // The next instruction follows.
  kBranch,  // There is no handler.
  kPaths,   // The handler may change the warp's paths.
};

// The instructions whose operands an analysis interprets. In a memory access, the first source is the address and any
// further sources are values.
enum class Role : std::uint8_t { kOther, kLoad, kStore, kAtomic, kShuffle, kVote, kCall, kReturn };

enum class Scope : std::uint8_t { kBlock, kDevice };

// The position of a memory access in PTX's memory consistency model.
struct MemoryOrder {
  enum Strength : std::uint8_t { kWeak, kVolatile, kRelaxed } strength = kWeak;
  enum Update : std::uint8_t { kNoUpdate, kArithmetic, kExchange, kCompareAndSwap } update = kNoUpdate;
  Scope scope = Scope::kDevice;
  bool acquires = false;
  bool releases = false;
  bool includes_host = false;   // The scope is the whole system.
  bool bypasses_cache = false;  // It does not read a stale value from the L1 cache.
};

// What a PTX instruction does. The decoder converts literals to their `type`, evaluates negated predicates and special
// registers, and converts from and to a register that is wider than `type`.
struct Semantics {
  Handler handler = nullptr;
  std::vector<TypedOperand> destinations;
  std::vector<TypedOperand> sources;
  std::uint32_t options = 0;  // Passed to `handler` as Instruction::options.
  Dataflow dataflow = Dataflow::kArithmetic;
  Control control = Control::kNone;
  Role role = Role::kOther;
  MemoryOrder order;
  std::int32_t offset = 0;           // Passed to `handler` as Instruction::offset.
  bool is_launch_invariant = false;  // A kCustom instruction whose result is the same throughout a launch.
  bool can_be_specialized = false;   // An ld or st, for which the decoder may select a faster handler.
};

struct InstructionInfo;

struct Instruction {
  Handler handler = nullptr;
  const Slot* slots = nullptr;
  std::uint32_t options = 0;
  std::uint32_t guard = 0;  // The frame offset of the guard predicate, if `is_guarded`.
  std::int32_t offset = 0;  // The displacement of an address, or a branch target relative to this instruction.
  bool is_guarded = false;
  bool is_guard_negated = false;
  Control control = Control::kNone;
  bool is_unconditional = false;  // It has no guard, and `control` is kNone.
  const InstructionInfo* info = nullptr;
};

}  // namespace emulator
