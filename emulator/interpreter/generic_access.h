// Memory accesses by instructions that have several addresses, or that compute their own.
#pragma once

#include <cstdint>

#include "emulator/interpreter/memory_access.h"

namespace emulator {

// Returns a 64-bit source whose value is the generic form of `address`, an operand of the form [base+offset] in
// `space`.
inline TypedOperand make_generic_address(const ptx::Operand& address, ptx::StateSpace space,
                                         const NameLookup& lookup_name) {
  Semantics scratch;
  add_address_operand(scratch, address, space, lookup_name);
  space = get_address_mode({.options = scratch.options}).space;
  ptx::Operand operand = scratch.sources.front().operand;
  operand.value = address.value + (space == ptx::StateSpace::kShared ? kSharedWindow : 0);
  return {operand, kDoubleWordType};
}

// Like for_each_request, for the generic `addresses`, which are a register or a LaneArray.
template <class Perform>
LaneMask for_each_generic_request(Warp& warp, const Instruction& instruction, const std::uint64_t* addresses,
                                  LaneMask lanes, unsigned bytes, AccessKind kind, Perform perform,
                                  LaneMask padding_lanes = 0) {
  if (lanes == 0) return 0;
  return for_each_request(warp, instruction, {addresses, 0, AddressMode{ptx::StateSpace::kGeneric, false}}, lanes,
                          bytes, kind, perform, padding_lanes);
}

// Calls `visit(group, value)` for each maximal `group` of `lanes` whose elements of `values` are one `value`.
template <class Visit>
void for_each_distinct_value(const std::uint64_t* values, LaneMask lanes, Visit visit) {
  while (lanes != 0) {
    const std::uint64_t value = values[get_first_lane(lanes)];
    const LaneMask group = lanes & find_zero_lanes([&](unsigned lane) { return values[lane] == value ? 0U : 1U; });
    visit(group, value);
    lanes &= ~group;
  }
}

}  // namespace emulator
