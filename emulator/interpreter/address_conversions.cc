// cvta, isspacep, mapa and getctarank.
#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

std::uint64_t get_space_window(ptx::StateSpace space) {
  if (space == ptx::StateSpace::kShared) return kSharedWindow;
  return space == ptx::StateSpace::kLocal ? kLocalWindow : 0;
}

// `instruction.options` is the index of the window.
void execute_space_test(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& /*warp*/) {
  const auto* const addresses = operands.get<std::uint64_t>(1);
  assign_predicate(operands.get<LaneMask>(0), lanes, find_zero_lanes([&](unsigned lane) {
                     return static_cast<std::uint32_t>(addresses[lane] >> kWindowShift) ^ instruction.options;
                   }));
}

template <class Address>
void execute_cluster_mapping(Operands operands, LaneMask lanes, const Instruction& /*instruction*/, Warp& /*warp*/) {
  assign_lanes(operands.get<Address>(0), lanes, [&](unsigned lane) {
    const Address rank_field = (operands.get<std::uint32_t>(2)[lane] + 1) << kClusterRankShift;
    return (operands.get<Address>(1)[lane] & ~Address{~kBlockAddressMask}) | rank_field;
  });
}

void execute_rank_query(Operands operands, LaneMask lanes, const Instruction& /*instruction*/, Warp& warp) {
  assign_lanes(operands.get<std::uint32_t>(0), lanes, [&](unsigned lane) {
    const std::uint32_t rank_field = operands.get<std::uint32_t>(1)[lane] >> kClusterRankShift;
    return rank_field == 0 ? warp.block->cluster_rank : rank_field - 1;
  });
}

}  // namespace

std::optional<Semantics> select_address_conversion(const ptx::Instruction& instruction,
                                                   const NameLookup& /*lookup_name*/) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (operands.size() < 2) return std::nullopt;
  const ptx::StateSpace space = parse_state_space(instruction);
  const bool is_wide = instruction.has_modifier("u64");
  if (instruction.opcode == "cvta") {
    const std::uint64_t window = get_space_window(space);
    if (window == 0 || !is_wide) {
      return make_arithmetic_semantics(is_wide ? "mov.u64" : "mov.u32", {operands[0], operands[1]});
    }
    return make_arithmetic_semantics(
        "add.s64", {operands[0], operands[1], make_literal(instruction.has_modifier("to") ? 0 - window : window)});
  }
  if (instruction.opcode == "isspacep") {
    // Constant memory has global addresses, so its test uses a window that contains no data.
    const std::uint64_t window = space == ptx::StateSpace::kParameter  ? kParameterWindow
                                 : space == ptx::StateSpace::kConstant ? kFunctionWindow
                                                                       : get_space_window(space);
    return Semantics{.handler = execute_space_test,
                     .destinations = {{operands[0], kPredicateType}},
                     .sources = {{operands[1], kDoubleWordType}},
                     .options = static_cast<std::uint32_t>(window >> kWindowShift)};
  }
  if (instruction.opcode == "mapa" && operands.size() == 3) {
    const ptx::Type type = is_wide ? kDoubleWordType : kWordType;
    return Semantics{
        .handler = is_wide ? execute_cluster_mapping<std::uint64_t> : execute_cluster_mapping<std::uint32_t>,
        .destinations = {{operands[0], type}},
        .sources = {{operands[1], type}, {operands[2], kWordType}}};
  }
  if (instruction.opcode != "getctarank") return std::nullopt;
  return Semantics{.handler = execute_rank_query,
                   .destinations = {{operands[0], kWordType}},
                   .sources = {{operands[1], kWordType}},
                   .dataflow = Dataflow::kCustom};
}

}  // namespace emulator
