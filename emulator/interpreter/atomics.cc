// atom and red.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <type_traits>

#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

// Replaces the value of type T at each lane's address with `Update(old_value, operand, second_operand)`, lane by lane.
// The operands are the result, the address and two values.
template <class T, auto Update, bool IsIntegerAddition = false>
void execute_atomic(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  using Lane = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  Lane* const results = operands.get<Lane>(0);
  const Lane* const values = operands.get<Lane>(2);
  const Lane* const second_values = operands.get<Lane>(3);
  Worker& worker = *warp.worker;
  for_each_request(warp, instruction, get_addresses(instruction, operands, 1), lanes, sizeof(T), AccessKind::kUpdate,
                   [&](const MemoryRequest& request) {
                     const bool is_shared = request.region->kind == MemoryKind::kShared;
                     const bool is_concurrent = worker.is_concurrent && !is_shared;
                     std::byte* const data = request.region->data + request.origin;
                     if (!is_concurrent && !instruction.info->result_use.is_used && request.lanes == kAllLanes) {
                       ++worker.progress;
#pragma GCC unroll 4
                       for (unsigned lane = 0; lane < kLanes; ++lane) {
                         T& target = *reinterpret_cast<T*>(data + request.offsets[lane]);
                         target = static_cast<T>(Update(target, static_cast<T>(values[lane]),
                                                        static_cast<T>(second_values[lane]), is_shared));
                       }
                       return;
                     }
                     T changed_bits = 0;
                     for_each_lane(request.lanes, [&](unsigned lane) {
                       T& target = *reinterpret_cast<T*>(data + request.offsets[lane]);
                       const auto compute = [&](T old) {
                         return static_cast<T>(
                             Update(old, static_cast<T>(values[lane]), static_cast<T>(second_values[lane]), is_shared));
                       };
                       T old_value = is_concurrent && IsIntegerAddition
                                         ? 0
                                         : std::atomic_ref(target).load(std::memory_order_relaxed);
                       if (is_concurrent && IsIntegerAddition) {
                         old_value = std::atomic_ref(target).fetch_add(static_cast<T>(values[lane]));
                       } else if (is_concurrent) {
                         while (!std::atomic_ref(target).compare_exchange_weak(old_value, compute(old_value))) {
                         }
                       } else {
                         target = compute(old_value);
                         changed_bits |= target ^ old_value;
                       }
                       results[lane] = old_value;
                     });
                     if (changed_bits != 0) ++worker.progress;
                   });
}

template <class T>
T add_integers(T old, T value, T /*second*/, bool /*is_shared*/) {
  return old + value;
}

// In global memory, the 32-bit addition flushes subnormal operands and results to zero.
std::uint32_t add_floats(std::uint32_t old, std::uint32_t value, std::uint32_t /*second*/, bool is_shared) {
  const auto flush = [&](float x) {
    return !is_shared && std::abs(x) < std::numeric_limits<float>::min() ? std::copysign(0.0F, x) : x;
  };
  return std::bit_cast<std::uint32_t>(flush(flush(std::bit_cast<float>(old)) + flush(std::bit_cast<float>(value))));
}

std::uint64_t add_doubles(std::uint64_t old, std::uint64_t value, std::uint64_t /*second*/, bool /*is_shared*/) {
  return std::bit_cast<std::uint64_t>(std::bit_cast<double>(old) + std::bit_cast<double>(value));
}

// Adds each pair of 16-bit floating-point values in `old` and `value`.
template <class T, class Float>
T add_halves(T old, T value, T /*second*/, bool /*is_shared*/) {
  using Elements = std::array<Float, sizeof(T) / sizeof(Float)>;
  auto sums = std::bit_cast<Elements>(old);
  std::ranges::transform(sums, std::bit_cast<Elements>(value), sums.begin(), std::plus{});
  return std::bit_cast<T>(sums);
}

template <class T>
Handler select_integer_update(const ptx::Instruction& instruction, bool is_signed) {
  using Signed = std::make_signed_t<T>;
  const std::map<std::string_view, Handler> handlers{
      {"add", execute_atomic<T, add_integers<T>, true>},
      {"and", execute_atomic<T, [](T old, T value, T, bool) { return old & value; }>},
      {"or", execute_atomic<T, [](T old, T value, T, bool) { return old | value; }>},
      {"xor", execute_atomic<T, [](T old, T value, T, bool) { return old ^ value; }>},
      {"exch", execute_atomic<T, [](T, T value, T, bool) { return value; }>},
      {"cas", execute_atomic<T, [](T old, T expected, T value, bool) { return old == expected ? value : old; }>},
      {"inc", execute_atomic<T, [](T old, T limit, T, bool) { return old < limit ? old + 1 : 0; }>},
      {"dec", execute_atomic<T, [](T old, T limit, T, bool) { return (old == 0 || old > limit) ? limit : old - 1; }>},
      {"min", is_signed
                  ? execute_atomic<T, [](T old, T value, T, bool) { return std::min(Signed(old), Signed(value)); }>
                  : execute_atomic<T, [](T old, T value, T, bool) { return std::min(old, value); }>},
      {"max", is_signed
                  ? execute_atomic<T, [](T old, T value, T, bool) { return std::max(Signed(old), Signed(value)); }>
                  : execute_atomic<T, [](T old, T value, T, bool) { return std::max(old, value); }>},
  };
  const auto entry =
      std::ranges::find_if(handlers, [&](const auto& pair) { return instruction.has_modifier(pair.first); });
  return entry == handlers.end() ? nullptr : entry->second;
}

Handler select_update(const ptx::Instruction& instruction, ptx::Type type) {
  using std::uint16_t, std::uint32_t, std::uint64_t;
  if (type.kind <= ptx::Type::kSigned) {
    const bool is_signed = type.kind == ptx::Type::kSigned;
    if (type.bits == 32) return select_integer_update<uint32_t>(instruction, is_signed);
    if (type.bits == 64) return select_integer_update<uint64_t>(instruction, is_signed);
    if (type.bits != 16 || !instruction.has_modifier("cas")) return nullptr;
    return execute_atomic<uint16_t, [](uint16_t old, uint16_t expected, uint16_t value, bool) {
      return old == expected ? value : old;
    }>;
  }
  if (!instruction.has_modifier("add")) return nullptr;
  switch (type.kind) {
    case ptx::Type::kFloat:
      if (type.bits == 16) return execute_atomic<uint16_t, add_halves<uint16_t, _Float16>>;
      return type.bits == 32 ? execute_atomic<uint32_t, add_floats> : execute_atomic<uint64_t, add_doubles>;
    case ptx::Type::kFloatPair:
      return execute_atomic<uint32_t, add_halves<uint32_t, _Float16>>;
    case ptx::Type::kBfloat:
      return execute_atomic<uint16_t, add_halves<uint16_t, __bf16>>;
    case ptx::Type::kBfloatPair:
      return execute_atomic<uint32_t, add_halves<uint32_t, __bf16>>;
    default:
      return nullptr;
  }
}

}  // namespace

std::optional<Semantics> select_atomic(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  const bool has_result = instruction.opcode == "atom";
  if (!has_result && instruction.opcode != "red") return std::nullopt;
  const bool is_compare_and_swap = instruction.has_modifier("cas");
  const std::vector<ptx::Type> types = instruction.list_types();
  const std::span operands =
      std::span(instruction.operands).subspan(has_result && !instruction.operands.empty() ? 1 : 0);
  if (types.size() != 1 || operands.size() < (is_compare_and_swap ? 3U : 2U) ||
      operands[1].kind == ptx::Operand::kVector || instruction.has_modifier("async")) {
    return std::nullopt;
  }
  Semantics semantics{.handler = select_update(instruction, types[0]),
                      .destinations = {{has_result ? instruction.operands[0] : ptx::Operand{}, types[0]}},
                      .dataflow = Dataflow::kCustom,
                      .role = Role::kAtomic,
                      .order = parse_memory_order(instruction, MemoryOrder::kRelaxed)};
  if (semantics.handler == nullptr) return std::nullopt;
  semantics.order.update = is_compare_and_swap                ? MemoryOrder::kCompareAndSwap
                           : instruction.has_modifier("exch") ? MemoryOrder::kExchange
                                                              : MemoryOrder::kArithmetic;
  add_address_operand(semantics, operands[0], parse_state_space(instruction), lookup_name);
  semantics.sources.push_back({operands[1], types[0]});
  semantics.sources.push_back({is_compare_and_swap ? operands[2] : make_literal(0), types[0]});
  return semantics;
}

}  // namespace emulator
