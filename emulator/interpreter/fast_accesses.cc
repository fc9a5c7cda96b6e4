// Implements specialize_accesses. Most loads and stores move one word or double word for a full warp, within one
// region. While no analysis observes a launch, these handlers perform such an access without building a MemoryRequest.
// They pass any other access to the general handler, which also reports invalid ones.
#include <algorithm>
#include <cstring>
#include <map>

#include "emulator/interpreter/memory_access.h"
#include "emulator/interpreter/statement.h"

namespace emulator {
namespace {

// How a global address is given: in a register, or as `base + index * sizeof(T)`. In the indexed forms, the address
// operand is the 32-bit index, and a third operand is the constant base.
enum class AddressForm : std::uint8_t { kRegister, kSignedIndex, kUnsignedIndex };

// Returns whether `values[lane]` is `values[0] + lane * Step` in every lane.
template <class T, T Step>
[[gnu::always_inline]] inline bool is_arithmetic_sequence(const T* values) {
  using Vector [[gnu::vector_size(32), gnu::may_alias]] = T;
  constexpr unsigned kLength = sizeof(Vector) / sizeof(T);
  Vector expected{};
  for (unsigned lane = 0; lane < kLength; ++lane) expected[lane] = lane * Step;
  expected += values[0];
  Vector differences{};
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kLanes; lane += kLength, expected += kLength * Step) {
    differences |= *reinterpret_cast<const Vector*>(values + lane) ^ expected;
  }
  return is_zero(std::bit_cast<LaneVector>(differences));
}

// Returns the storage of 32 consecutive elements at `address`, or null unless they are in the cached region.
template <class T, AccessKind Kind>
[[gnu::always_inline]] inline std::byte* find_cached_data(Worker& worker, const Instruction& instruction,
                                                          std::uint64_t address) {
  const Region* const region = worker.get_cached_region(instruction, Kind);
  if (region == nullptr || region->is_freed || address % sizeof(T) != 0 ||
      !region->contains(address, kLanes * sizeof(T))) {
    return nullptr;
  }
  return region->data + (address - region->address);
}

// Calls the general handler with the addresses of an indexed form in a temporary register.
template <class T, AccessKind Kind, class Index>
[[gnu::noinline]] void expand_addresses(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  constexpr std::size_t kAddressIndex = Kind == AccessKind::kLoad ? 1 : 0;
  const Index* const indices = operands.get<Index>(kAddressIndex);
  const std::uint64_t base = *operands.get<std::uint64_t>(2);
  LaneArray<std::uint64_t> addresses;
  assign_lanes(addresses.data(), kAllLanes,
               [&](unsigned lane) { return base + static_cast<std::uint64_t>(indices[lane]) * sizeof(T); });
  std::array slots{instruction.slots[0], instruction.slots[1]};
  slots[kAddressIndex] = std::bit_cast<Slot>(&addresses);
  instruction.info->general_handler({slots.data(), warp.current.frame->registers()}, lanes, instruction, warp);
}

template <class T, AccessKind Kind, AddressForm Form>
void access_global(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  constexpr std::size_t kAddressIndex = Kind == AccessKind::kLoad ? 1 : 0;
  Worker& worker = *warp.worker;
  if (lanes == kAllLanes && worker.observers.empty()) {
    auto address = static_cast<std::uint64_t>(std::int64_t{instruction.offset});
    bool is_contiguous = false;
    if constexpr (Form == AddressForm::kRegister) {
      const auto* const addresses = operands.get<std::uint64_t>(kAddressIndex);
      is_contiguous = is_arithmetic_sequence<std::uint64_t, sizeof(T)>(addresses);
      address += addresses[0];
    } else {
      const auto* const indices = operands.get<std::uint32_t>(kAddressIndex);
      is_contiguous = indices[0] < (1U << 31) - kLanes && is_arithmetic_sequence<std::uint32_t, 1>(indices);
      address += *operands.get<std::uint64_t>(2) + indices[0] * sizeof(T);
    }
    if (std::byte* const data = is_contiguous ? find_cached_data<T, Kind>(worker, instruction, address) : nullptr) {
      // Successive warps usually access successive memory, in an order that defeats the CPU's own prefetching.
      constexpr std::size_t kPrefetchBytes = 1024;
      for (std::size_t offset = 0; offset < kLanes * sizeof(T); offset += 64)
        __builtin_prefetch(data + kPrefetchBytes + offset);
      T* const memory = reinterpret_cast<T*>(data);
      T* const values = operands.get<T>(1 - kAddressIndex);
      const T* const source = Kind == AccessKind::kLoad ? memory : values;
      return assign_lanes(Kind == AccessKind::kLoad ? values : memory, kAllLanes,
                          [&](std::size_t lane) { return source[lane]; });
    }
  }
  if constexpr (Form == AddressForm::kRegister) {
    instruction.info->general_handler(operands, lanes, instruction, warp);
  } else {
    using Index = std::conditional_t<Form == AddressForm::kSignedIndex, std::int32_t, std::uint32_t>;
    expand_addresses<T, Kind, Index>(operands, lanes, instruction, warp);
  }
}

// Accesses a word of the block's own shared memory, if the address of every lane is valid, whether it is active or not.
template <AccessKind Kind>
void access_shared_word(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  constexpr std::size_t kAddressIndex = Kind == AccessKind::kLoad ? 1 : 0;
  const auto* const addresses = operands.get<std::uint32_t>(kAddressIndex);
  const auto displacement = static_cast<std::uint32_t>(instruction.offset);
  const std::size_t variable_index = ((addresses[0] + displacement) >> kSharedSlotShift) - std::size_t{1};
  const std::vector<Region>& regions = warp.block->shared_regions;
  if (warp.worker->observers.empty() && variable_index < regions.size()) {
    const Region& region = regions[variable_index];
    const std::uint32_t first_address = static_cast<std::uint32_t>(region.address) - displacement;
    LaneVector max_offsets{};
    LaneVector address_bits{};
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < kLanes; lane += kVectorLanes) {
      const LaneVector offsets = *reinterpret_cast<const LaneVector*>(addresses + lane) - first_address;
      max_offsets = offsets > max_offsets ? offsets : max_offsets;
      address_bits |= offsets;
    }
    const auto end_offset = static_cast<std::uint32_t>(region.size & ~std::size_t{3});
    if (region.address % 4 == 0 && is_zero(std::bit_cast<LaneVector>(max_offsets >= end_offset) | (address_bits & 3))) {
      std::uint32_t* const values = operands.get<std::uint32_t>(1 - kAddressIndex);
      if (Kind == AccessKind::kLoad && lanes == kAllLanes)
        return load_words(values, region.data, addresses, first_address);
      if (Kind == AccessKind::kStore && lanes == kAllLanes && is_arithmetic_sequence<std::uint32_t, 4>(addresses)) {
        return void(std::memcpy(region.data + (addresses[0] - first_address), values, kLanes * sizeof *values));
      }
      std::byte* const data = region.data;
      return for_each_lane(lanes, [&](unsigned lane) {
        auto& word = *reinterpret_cast<std::uint32_t*>(data + (addresses[lane] - first_address));
        Kind == AccessKind::kLoad ? values[lane] = word : word = values[lane];
      });
    }
  }
  instruction.info->general_handler(operands, lanes, instruction, warp);
}

template <AddressForm Form>
Handler select_global_handler(bool is_load, bool is_wide) {
  using enum AccessKind;
  if (is_wide) return is_load ? access_global<std::uint64_t, kLoad, Form> : access_global<std::uint64_t, kStore, Form>;
  return is_load ? access_global<std::uint32_t, kLoad, Form> : access_global<std::uint32_t, kStore, Form>;
}

class AccessSpecializer {
 public:
  AccessSpecializer(FunctionCode& code, const Program& program)
      : code_(code), program_(program), definitions_(code.register_types.size()) {
    std::vector<unsigned> definition_counts(definitions_.size());
    for (const Statement& statement : code.statements) {
      if (statement.is_branch()) branches_.push_back(&statement);
      for (const Value destination : statement.destinations()) {
        definitions_[destination.id] =
            ++definition_counts[destination.id] == 1 && !statement.guard ? &statement : nullptr;
      }
    }
  }

  void specialize(Statement& statement) const {
    InstructionInfo& info = statement.info;
    const bool is_load = info.role == Role::kLoad;
    if (info.general_handler == nullptr || info.order.strength != MemoryOrder::kWeak || statement.operands.size() != 2)
      return;
    const unsigned bytes = info.operand_types[is_load ? 0 : 1].bytes();
    const AddressMode mode = get_address_mode(statement.instruction);
    Handler& handler = statement.instruction.handler;
    if (mode.space == ptx::StateSpace::kShared && mode.is_narrow && bytes == 4) {
      handler = is_load ? access_shared_word<AccessKind::kLoad> : access_shared_word<AccessKind::kStore>;
    }
    if (mode.space != ptx::StateSpace::kGlobal || mode.is_narrow || bytes < 4) return;
    handler = select_global_handler<AddressForm::kRegister>(is_load, bytes == 8);

    Value& address = statement.operands[is_load ? 1 : 0];
    const Statement* const sum = find_definition(address, statement);
    if (sum == nullptr || sum->info.text != "add.s64" || sum->info.operand_types.size() != 3 ||
        sum->operands[1].is_register)
      return;
    const Statement* const product = find_definition(sum->operands[2], *sum);
    const auto scale = program_.literals.find({bytes, get_register_bytes(kWordType)});
    if (product == nullptr || (product->info.text != "mul.wide.s32" && product->info.text != "mul.wide.u32") ||
        scale == program_.literals.end() || product->operands[2] != Value{false, scale->second} ||
        find_definition(product->operands[1], *product) == nullptr) {
      return;
    }
    handler = product->info.text.ends_with("s32")
                  ? select_global_handler<AddressForm::kSignedIndex>(is_load, bytes == 8)
                  : select_global_handler<AddressForm::kUnsignedIndex>(is_load, bytes == 8);
    address = product->operands[1];
    statement.operands.push_back(sum->operands[1]);
  }

 private:
  // Returns the only statement that defines `value`, if every path to `user` passes through it after any earlier
  // statement. A source of it that has one definition then still has the same value at `user`.
  [[nodiscard]] const Statement* find_definition(Value value, const Statement& user) const {
    const Statement* const definition = value.is_register ? definitions_[value.id] : nullptr;
    if (definition == nullptr || definition >= &user) return nullptr;
    const auto is_between = [&](const Statement* other) { return definition < other && other <= &user; };
    const auto enters_between = [&](const Statement* branch) {
      return !is_between(branch) && is_between(&code_.statements[branch->target]);
    };
    return std::ranges::any_of(branches_, enters_between) ? nullptr : definition;
  }

  const FunctionCode& code_;
  const Program& program_;
  std::vector<const Statement*> definitions_;
  std::vector<const Statement*> branches_;
};

}  // namespace

void specialize_accesses(FunctionCode& code, const Program& program) {
  const AccessSpecializer specializer(code, program);
  for (Statement& statement : code.statements) specializer.specialize(statement);
}

}  // namespace emulator
