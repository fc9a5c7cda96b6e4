#include "emulator/interpreter/memory_access.h"

#include <algorithm>
#include <cstring>

#include "emulator/core/address_space.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

using ptx::StateSpace;

// The region that an address refers to.
struct Target {
  Region* region = nullptr;
  std::uint64_t base = 0;  // The address of its first byte, in the space of the instruction.
};

[[gnu::always_inline]] inline Target find_shared_target(Warp& warp, std::uint64_t window, std::uint64_t address) {
  const std::uint64_t rank_field = (address - window) >> kClusterRankShift;
  Block* block = warp.block;
  if (rank_field != 0) [[unlikely]] {
    if (rank_field > block->cluster->blocks.size()) return {};
    block = &block->cluster->blocks[rank_field - 1];
  }
  const std::size_t index = ((address & kBlockAddressMask) >> kSharedSlotShift) - 1;
  if (index >= block->shared_regions.size()) return {};
  Region& region = block->shared_regions[index];
  return {&region, window + (rank_field << kClusterRankShift) + region.address};
}

[[gnu::always_inline]] inline Target find_global_target(Worker& worker, const MemoryRequest& request,
                                                        std::uint64_t address) {
  const bool is_write = request.kind != AccessKind::kLoad;
  Region*& region = worker.get_cached_region(*request.instruction, request.kind);
  if (region == nullptr || address - region->address >= region->size) [[unlikely]] {
    region = find_region(address);
    if (region == nullptr) return {};
    if (is_write && !worker.tracks_initialization && !region->initialized_bytes.is_full()) {
      region->initialized_bytes.fill();
    }
  }
  return {region, region->address};
}

[[gnu::always_inline]] inline Target find_target(Warp& warp, const MemoryRequest& request, StateSpace space,
                                                 std::uint64_t address) {
  if (space == StateSpace::kShared) return find_shared_target(warp, 0, address);
  if (space == StateSpace::kLocal) return {&warp.local_memory, 0};
  if (space == StateSpace::kGeneric) {
    const std::uint64_t window = get_window(address);
    if (window == kSharedWindow) return find_shared_target(warp, window, address);
    if (window == kLocalWindow) return {&warp.local_memory, window};
    if (window == kParameterWindow) return {&warp.worker->grid.parameters, window};
  }
  return find_global_target(*warp.worker, request, address);
}

// Returns `base[lane] - first_address` for eight lanes, with the top bit set if that does not fit in 32 bits.
[[gnu::always_inline]] inline LaneVector subtract_address(const std::uint32_t* base, std::uint32_t first_address) {
  return *reinterpret_cast<const LaneVector*>(base) - first_address;
}

[[gnu::always_inline]] inline LaneVector subtract_address(const std::uint64_t* base, std::uint64_t first_address) {
  using WideVector [[gnu::vector_size(32), gnu::may_alias]] = std::uint64_t;
  const auto first = std::bit_cast<LaneVector>(reinterpret_cast<const WideVector*>(base)[0] - first_address);
  const auto second = std::bit_cast<LaneVector>(reinterpret_cast<const WideVector*>(base)[1] - first_address);
  const LaneVector low = __builtin_shufflevector(first, second, 0, 2, 8, 10, 4, 6, 12, 14);
  const LaneVector high = __builtin_shufflevector(first, second, 1, 3, 9, 11, 5, 7, 13, 15);
  const LaneVector offsets = low | std::bit_cast<LaneVector>(high != 0);
  return __builtin_shufflevector(offsets, offsets, 0, 1, 4, 5, 2, 3, 6, 7);
}

// Sets `request.offsets` to `base[lane] - first_address`, and `request.is_contiguous`. Returns those of `lanes` whose
// offset is at most `max_offset`, which is below 2^31, and has the alignment of the valid `first_offset`.
template <class Address>
[[gnu::always_inline]] inline LaneMask compute_offsets(const Address* base, Address first_address,
                                                       std::uint32_t first_offset, std::uint32_t max_offset,
                                                       LaneMask lanes, MemoryRequest& request) {
  const std::uint32_t bytes = request.bytes;
  LaneVector contiguous_offsets = (LaneVector{0, 1, 2, 3, 4, 5, 6, 7} << std::countr_zero(bytes)) + first_offset;
  LaneVector differences{};
  LaneVector max_offsets{};
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kLanes; lane += kVectorLanes) {
    const LaneVector offsets = subtract_address(base + lane, first_address);
    *reinterpret_cast<LaneVector*>(&request.offsets[lane]) = offsets;
    differences |= offsets ^ contiguous_offsets;
    max_offsets = offsets > max_offsets ? offsets : max_offsets;
    contiguous_offsets += bytes * kVectorLanes;
  }
  const bool are_all_valid = is_zero(std::bit_cast<LaneVector>(max_offsets > max_offset) | (differences & (bytes - 1)));
  request.is_contiguous = are_all_valid && lanes == kAllLanes && is_zero(differences);
  if (are_all_valid) return lanes;
  return lanes & find_zero_lanes([&](unsigned lane) {
           const std::uint32_t offset = request.offsets[lane];
           return ((offset ^ first_offset) & (bytes - 1)) | (offset > max_offset ? 1U : 0U);
         });
}

template <class Address>
[[gnu::always_inline]] inline LaneMask resolve_typed_request(Warp& warp, const LaneAddresses& addresses, LaneMask lanes,
                                                             MemoryRequest& request) {
  const auto* const base = static_cast<const Address*>(__builtin_assume_aligned(addresses.base, 32));
  const unsigned first_lane = get_first_lane(lanes);
  const auto displacement = static_cast<Address>(addresses.offset);
  const Address address = base[first_lane] + displacement;
  const auto [region, region_base] = find_target(warp, request, addresses.mode.space, address);
  const bool is_local = region == &warp.local_memory;
  const std::size_t size = region == nullptr || region->is_freed ? 0
                           : is_local                            ? warp.current.frame->stack_end()
                                                                 : region->size;
  const std::uint64_t offset = address - region_base;
  if (offset >= size || size - offset < request.bytes || (address & (request.bytes - 1)) != 0) [[unlikely]] {
    report_invalid_access(warp, {*request.instruction, first_lane, region == nullptr ? 0 : region->address + offset,
                                 request.bytes, request.kind, region});
    request.lanes = 0;
    return LaneMask{1} << first_lane;
  }

  // A request spans less than 2 GiB of its region, so that its offsets have 32 bits.
  constexpr std::size_t kOriginAlignment = std::size_t{1} << 30;
  request.region = region;
  request.origin = offset & ~(kOriginAlignment - 1);
  const std::size_t max_offset = std::min(size - request.origin, 2 * kOriginAlignment) - request.bytes;
  request.lanes = compute_offsets(base, static_cast<Address>(region_base + request.origin - displacement),
                                  static_cast<std::uint32_t>(offset - request.origin),
                                  static_cast<std::uint32_t>(max_offset), lanes, request);
  if (is_local) {
    const std::uint32_t stack_bytes = warp.worker->grid.stack_bytes;
    for (unsigned lane = 0; lane < kLanes; ++lane) request.offsets[lane] += lane * stack_bytes;
    request.is_contiguous = false;
  }
  warp.worker->notify(&Observer::on_access, warp, request);
  return request.lanes;
}

}  // namespace

LaneMask resolve_request(Warp& warp, const LaneAddresses& addresses, LaneMask lanes, MemoryRequest& request) {
  return addresses.mode.is_narrow ? resolve_typed_request<std::uint32_t>(warp, addresses, lanes, request)
                                  : resolve_typed_request<std::uint64_t>(warp, addresses, lanes, request);
}

std::span<std::byte> find_bytes(Warp& warp, unsigned lane, std::uint64_t address) {
  const auto [region, base] =
      find_target(warp, {.instruction = warp.current.next, .kind = AccessKind::kLoad}, StateSpace::kGeneric, address);
  if (region == nullptr || region->is_freed) return {};
  std::span bytes(region->data, region->size);
  if (region == &warp.local_memory) bytes = bytes.subspan(bytes.size() / kLanes * lane, bytes.size() / kLanes);
  return bytes.subspan(std::min<std::uint64_t>(address - base, bytes.size()));
}

std::array<std::byte, 16> get_stored_bytes(Warp& warp, const MemoryRequest& request, unsigned lane) {
  const Operands operands(request.instruction->slots, warp.current.frame->registers());
  const std::size_t element_bytes = request.instruction->info->operand_types.back().bytes();
  std::array<std::byte, 16> bytes{};
  for (std::size_t index = 0; index < request.bytes / element_bytes; ++index) {
    std::memcpy(&bytes[index * element_bytes],
                operands.get<std::byte>(1 + index) + lane * std::max<std::size_t>(element_bytes, 4), element_bytes);
  }
  return bytes;
}

StateSpace parse_state_space(const ptx::Instruction& instruction) {
  for (const std::string_view modifier : instruction.modifiers) {
    if (modifier == "global") return StateSpace::kGlobal;
    if (modifier == "local") return StateSpace::kLocal;
    if (modifier == "const") return StateSpace::kConstant;
    if (modifier.starts_with("shared")) return StateSpace::kShared;
    if (modifier.starts_with("param")) return StateSpace::kParameter;
  }
  return StateSpace::kGeneric;
}

MemoryOrder parse_memory_order(const ptx::Instruction& instruction, MemoryOrder::Strength strength) {
  MemoryOrder order{.strength = strength};
  order.acquires = instruction.has_modifier("acquire") || instruction.has_modifier("acq_rel");
  order.releases = instruction.has_modifier("release") || instruction.has_modifier("acq_rel");
  if (instruction.has_modifier("volatile")) order.strength = MemoryOrder::kVolatile;
  if (order.acquires || order.releases || instruction.has_modifier("relaxed")) order.strength = MemoryOrder::kRelaxed;
  if (instruction.has_modifier("cta")) order.scope = Scope::kBlock;
  order.includes_host = instruction.has_modifier("sys");
  order.bypasses_cache =
      order.strength != MemoryOrder::kWeak || instruction.has_modifier("cg") || instruction.has_modifier("cv");
  return order;
}

void add_address_operand(Semantics& semantics, const ptx::Operand& address, StateSpace space,
                         const NameLookup& lookup_name) {
  const NameInfo base = address.name.empty() ? NameInfo{} : lookup_name(address.name);
  const bool is_register = base.space == StateSpace::kRegister;
  if (!is_register && base.space != StateSpace::kGeneric) space = base.space;
  if (space == StateSpace::kParameter) space = StateSpace::kGeneric;
  const bool is_narrow = is_register ? base.type.bits <= 32 : space == StateSpace::kShared;
  const auto displacement = static_cast<std::int32_t>(address.value);
  ptx::Operand operand = address.name.empty() ? make_literal(0) : make_name(address.name);
  operand.value = address.value - static_cast<std::uint64_t>(std::int64_t{displacement});
  semantics.sources.push_back({operand, is_narrow ? kWordType : kDoubleWordType});
  semantics.offset = displacement;
  semantics.options |= std::bit_cast<std::uint8_t>(AddressMode{space, is_narrow});
}

}  // namespace emulator
