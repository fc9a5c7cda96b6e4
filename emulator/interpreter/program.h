// The decoded form of a kernel and of the device functions that it can call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/core/sites.h"
#include "emulator/interpreter/instruction.h"
#include "emulator/interpreter/module.h"

namespace emulator {

struct Routine;

// How the function uses the result of an instruction. Races are judged by this, because PTX does not distinguish a
// volatile flag from volatile data.
struct ResultUse {
  bool is_used = false;
  bool controls_branch = false;
  bool controls_loop = false;
  bool is_compare_operand = false;  // It is the expected value of an atomic compare-and-swap.
  bool acquires_lock = false;       // It is that of a compare-and-swap with constant operands that a loop retries.
};

// The operands of a call. Each argument and result is a variable in the caller's stack frame.
struct Call {
  const Routine* callee = nullptr;              // Null for an indirect call or a built-in function.
  std::vector<std::uint32_t> argument_offsets;  // The results, followed by the parameters.
};

// What only the analyses, calls and error messages need to know about an instruction.
struct InstructionInfo {
  std::string_view text;
  Site site = 0;
  bool is_library_code = false;  // It is part of CCCL or cooperative groups.
  Dataflow dataflow = Dataflow::kCustom;
  Role role = Role::kOther;
  MemoryOrder order;
  ResultUse result_use;
  std::size_t destination_count = 0;
  std::vector<ptx::Type> operand_types;
  Call call;
  Handler general_handler = nullptr;  // Of an ld or st. A specialized handler calls it for the cases that it omits.
};

// The options of a backward branch whose loop waits for another thread to write memory.
inline constexpr std::uint32_t kPollingLoop = 1;

// A decoded function.
struct Routine {
  std::vector<Instruction> code;
  std::deque<InstructionInfo> infos;
  std::deque<std::vector<Slot>> slots;
  std::size_t frame_bytes = 0;
  std::uint32_t stack_bytes = 0;  // The local memory of one thread.
  std::uint32_t stack_alignment = 1;
  // The slot and size of each register that some path reads before it writes it.
  std::vector<std::pair<Slot, unsigned>> undefined_registers;
  bool is_library_code = false;
};

struct SharedVariable {
  std::string name;
  std::uint32_t address = 0;
  std::size_t bytes = 0;
};

// Storage with the size and alignment of the widest register.
struct alignas(64) Constant {
  std::array<std::uint64_t, kLanes> words{};
};

struct Program {
  const Routine* entry = nullptr;
  std::map<const ptx::Function*, Routine> routines;

  // The instructions whose results are the same in every thread. They run once for each launch, and write constants.
  Routine prologue;
  std::deque<Constant> constants;
  std::map<std::pair<std::uint64_t, unsigned>, Slot> literals;  // By value and register size.

  // The size of the one at kDynamicSharedIndex is that of the launch.
  std::vector<SharedVariable> shared_variables;
  std::map<const ptx::Variable*, std::uint32_t> shared_addresses;
  std::size_t static_shared_bytes = 0;

  bool has_indirect_calls = false;
  bool is_recursive = false;
  bool has_global_atomics = false;
  bool can_spin = false;           // A thread may wait in a loop for another thread's write.
  bool has_polling_loops = false;  // It has a loop that waits for a write to global memory.
  bool has_host_effects = false;   // It prints or allocates, so it needs the blocks to run on one host thread.
};

}  // namespace emulator
