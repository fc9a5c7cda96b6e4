// ld, ldu and st.
#include <cstring>
#include <type_traits>

#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

// The type of a register's lanes for the memory type T.
template <class T>
using LaneType = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
[[gnu::always_inline]] inline LaneType<T> read_element(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return static_cast<LaneType<T>>(value);
}

unsigned get_element_count(const Instruction& instruction) { return instruction.options >> kAddressModeBits; }

template <class T>
void execute_load(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const unsigned element_count = get_element_count(instruction);
  const LaneMask invalid_lanes = for_each_request(
      warp, instruction, get_addresses(instruction, operands, element_count), lanes, element_count * sizeof(T),
      AccessKind::kLoad, [&](const MemoryRequest& request) {
        if (request.is_contiguous && element_count == 1) {
          const std::byte* const data = request.get_data(0);
          return assign_lanes(operands.get<LaneType<T>>(0), kAllLanes,
                              [&](std::size_t lane) { return read_element<T>(data + lane * sizeof(T)); });
        }
        for (std::size_t index = 0; index < element_count; ++index) {
          const std::byte* const data = request.region->data + request.origin + index * sizeof(T);
          if (sizeof(T) == 4 && request.lanes == kAllLanes) {
            load_words(operands.get<std::uint32_t>(index), data, request.offsets.data(), 0);
          } else {
            assign_lanes(operands.get<LaneType<T>>(index), request.lanes,
                         [&](unsigned lane) { return read_element<T>(data + request.offsets[lane]); });
          }
        }
      });
  for (unsigned index = 0; invalid_lanes != 0 && index < element_count; ++index) {
    for_each_lane(invalid_lanes, [&](unsigned lane) { operands.get<LaneType<T>>(index)[lane] = 0; });
  }
}

template <class T>
void execute_store(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const unsigned element_count = get_element_count(instruction);
  for_each_request(warp, instruction, get_addresses(instruction, operands, 0), lanes, element_count * sizeof(T),
                   AccessKind::kStore, [&](const MemoryRequest& request) {
                     if (request.is_contiguous && element_count == 1) {
                       const auto* const values = operands.get<LaneType<T>>(1);
                       return assign_lanes(reinterpret_cast<T*>(request.get_data(0)), kAllLanes,
                                           [&](unsigned lane) { return static_cast<T>(values[lane]); });
                     }
                     for (std::size_t index = 0; index < element_count; ++index) {
                       std::byte* const data = request.region->data + request.origin + index * sizeof(T);
                       const auto* const values = operands.get<LaneType<T>>(1 + index);
                       for_each_lane(request.lanes, [&](unsigned lane) {
                         std::memcpy(data + request.offsets[lane], &values[lane], sizeof(T));
                       });
                     }
                   });
}

template <class T>
void execute_strong_store(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  execute_store<T>(operands, lanes, instruction, warp);
  ++warp.worker->progress;
}

// Loads from the kernel's parameters at the constant offset `instruction.offset`.
template <class T>
void execute_parameter_load(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const std::byte* const data = warp.worker->grid.parameters.data + instruction.offset;
  for (std::size_t index = 0; index < get_element_count(instruction); ++index) {
    const LaneType<T> value = read_element<T>(data + index * sizeof(T));
    assign_lanes(operands.get<LaneType<T>>(index), lanes, [&](unsigned /*lane*/) { return value; });
  }
}

// Returns `select.operator()<T>()` for the integer type T that represents `type` in memory.
template <class Select>
Handler select_by_memory_type(ptx::Type type, Select select) {
  const bool is_signed = type.kind == ptx::Type::kSigned;
  switch (type.bits) {
    case 8:
      return is_signed ? select.template operator()<std::int8_t>() : select.template operator()<std::uint8_t>();
    case 16:
      return is_signed ? select.template operator()<std::int16_t>() : select.template operator()<std::uint16_t>();
    case 32:
      return select.template operator()<std::uint32_t>();
    default:
      return select.template operator()<std::uint64_t>();
  }
}

}  // namespace

std::optional<Semantics> select_load_or_store(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  const bool is_store = instruction.opcode == "st";
  if (!is_store && instruction.opcode != "ld" && instruction.opcode != "ldu") return std::nullopt;
  const std::vector<ptx::Type> types = instruction.list_types();
  if (types.size() != 1 || types[0].bits < 8 || types[0].bits > 64 || instruction.operands.size() < 2 ||
      instruction.has_modifier("async") || instruction.has_modifier("bulk")) {
    return std::nullopt;
  }
  const ptx::Operand& address = instruction.operands[is_store ? 0 : 1];
  const std::vector<TypedOperand> values = flatten_operand(instruction.operands[is_store ? 1 : 0], types[0]);
  if (!std::has_single_bit(values.size()) || values.size() * types[0].bytes() > 16) return std::nullopt;

  Semantics semantics{.options = static_cast<std::uint32_t>(values.size() << kAddressModeBits),
                      .dataflow = Dataflow::kCustom};
  if (!is_store) semantics.destinations = values;
  if (const NameInfo base = lookup_name(address.name); !is_store && base.space == ptx::StateSpace::kParameter) {
    semantics.handler = select_by_memory_type(types[0], []<class T>() -> Handler { return execute_parameter_load<T>; });
    semantics.offset = static_cast<std::int32_t>(base.parameter_offset + address.value);
    semantics.is_launch_invariant = true;
    return semantics;
  }
  add_address_operand(semantics, address, parse_state_space(instruction), lookup_name);
  semantics.role = is_store ? Role::kStore : Role::kLoad;
  semantics.order = parse_memory_order(instruction, MemoryOrder::kWeak);
  if (is_store) semantics.sources.append_range(values);
  semantics.handler = select_by_memory_type(types[0], [&]<class T>() -> Handler {
    using Unsigned = std::make_unsigned_t<T>;
    if (!is_store) return execute_load<T>;
    return semantics.order.strength == MemoryOrder::kWeak ? execute_store<Unsigned> : execute_strong_store<Unsigned>;
  });
  semantics.can_be_specialized = true;
  return semantics;
}

}  // namespace emulator
