// Translates the addresses of a warp's memory instruction to regions, and checks their bounds and alignment.
#pragma once

#include <cstdint>
#include <optional>

#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/execution_state.h"
#include "emulator/interpreter/selection.h"

namespace emulator {

// How an address operand is interpreted. A selector stores it in the low 8 bits of Semantics::options.
struct AddressMode {
  ptx::StateSpace space : 4;
  bool is_narrow : 4;  // The operand has 32 bits.
};

inline AddressMode get_address_mode(const Instruction& instruction) {
  return std::bit_cast<AddressMode>(static_cast<std::uint8_t>(instruction.options));
}

inline constexpr unsigned kAddressModeBits = 8;

// Returns the state space that the modifiers of `instruction` name first, or kGeneric.
ptx::StateSpace parse_state_space(const ptx::Instruction& instruction);

// Returns the memory order that the modifiers of `instruction` specify, with `strength` as the default.
MemoryOrder parse_memory_order(const ptx::Instruction& instruction, MemoryOrder::Strength strength);

// Appends the base of `address`, an operand of the form [base+offset] in `space`, to the sources of `semantics`, and
// sets its `offset` and the low bits of its `options`.
void add_address_operand(Semantics& semantics, const ptx::Operand& address, ptx::StateSpace space,
                         const NameLookup& lookup_name);

// The addresses `base[lane] + offset`, where `base` is a register of the width that `mode` gives.
struct LaneAddresses {
  const void* base;
  std::int64_t offset;
  AddressMode mode;
};

// Completes `request`, whose `instruction`, `bytes` and `kind` are set, for the first of `lanes` and for those others
// that access the same region, and notifies the observers. Returns the lanes that it has dealt with. If the first
// lane's access is invalid, it reports that, and `request.lanes` is empty.
LaneMask resolve_request(Warp& warp, const LaneAddresses& addresses, LaneMask lanes, MemoryRequest& request);

// Calls `perform(request)` for the valid accesses of `bytes` bytes that `lanes` make at `addresses`. Returns the lanes
// whose accesses are invalid.
template <class Perform>
[[gnu::always_inline]] inline LaneMask for_each_request(Warp& warp, const Instruction& instruction,
                                                        const LaneAddresses& addresses, LaneMask lanes, unsigned bytes,
                                                        AccessKind kind, Perform perform, LaneMask padding_lanes = 0) {
  MemoryRequest request;
  request.padding_lanes = padding_lanes;
  request.instruction = &instruction;
  request.bytes = bytes;
  request.kind = kind;
  LaneMask invalid_lanes = 0;
  do {
    const LaneMask resolved_lanes = resolve_request(warp, addresses, lanes, request);
    request.lanes != 0 ? perform(request) : void(invalid_lanes |= resolved_lanes);
    lanes &= ~resolved_lanes;
  } while (lanes != 0);
  return invalid_lanes;
}

// Returns the addresses that operand `index` of `instruction` denotes, as add_address_operand has described it.
inline LaneAddresses get_addresses(const Instruction& instruction, Operands operands, std::size_t index) {
  return {operands.get<std::byte>(index), instruction.offset, get_address_mode(instruction)};
}

// Returns the bytes from the generic `address` of `lane` to the end of its region, or none if the address is invalid.
std::span<std::byte> find_bytes(Warp& warp, unsigned lane, std::uint64_t address);

// Returns the bytes that `lane` writes in `request`, whose instruction has Role::kStore.
std::array<std::byte, 16> get_stored_bytes(Warp& warp, const MemoryRequest& request, unsigned lane);

}  // namespace emulator
