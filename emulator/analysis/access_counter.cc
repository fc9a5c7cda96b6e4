#include "emulator/analysis/access_counter.h"

#include <algorithm>

#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

constexpr unsigned kSectorShift = 5;
constexpr unsigned kBankBytes = 4;
constexpr unsigned kBankCount = 32;

// Calls `visit(unit)` for each distinct value of `address >> shift` among `lanes` of `request`.
template <class Visit>
void for_each_distinct_unit(const MemoryRequest& request, LaneMask lanes, unsigned shift, Visit visit) {
  const auto base = static_cast<std::uint32_t>(request.region->address + request.origin);
  const auto get_unit = [&](unsigned lane) { return (base + request.offsets[lane]) >> shift; };
  while (lanes != 0) {
    const std::uint32_t unit = get_unit(get_first_lane(lanes));
    visit(unit);
    lanes &= ~find_zero_lanes([&](unsigned lane) { return get_unit(lane) ^ unit; });
  }
}

// Returns the replays that `request` needs. Shared memory serves 128 bytes per cycle, so 8-byte and 16-byte accesses
// are processed by half-warp and quarter-warp. Different words in one bank are serialized. Lanes that load or store the
// same word are served together, but atomic operations on one word are serialized too.
std::uint64_t count_bank_conflicts(const MemoryRequest& request) {
  if (request.is_contiguous) return 0;
  const unsigned unit_bytes = std::max(request.bytes, kBankBytes);
  const auto shift = static_cast<unsigned>(std::countr_zero(unit_bytes));
  const unsigned lanes_per_phase = kBankCount * kBankBytes / unit_bytes;
  std::uint64_t conflicts = 0;
  for (unsigned first_lane = 0; first_lane < kLanes; first_lane += lanes_per_phase) {
    const LaneMask lanes = request.lanes & (kAllLanes >> (kLanes - lanes_per_phase) << first_lane);
    std::array<std::uint8_t, kBankCount> units_per_bank{};
    const auto count_unit = [&](std::size_t unit) { ++units_per_bank[unit % lanes_per_phase]; };
    if (request.kind == AccessKind::kUpdate) {
      for_each_lane(lanes, [&](unsigned lane) { count_unit(request.get_offset(lane) >> shift); });
    } else {
      for_each_distinct_unit(request, lanes, shift, count_unit);
    }
    conflicts += std::max<unsigned>(std::ranges::max(units_per_bank), 1) - 1;
  }
  return conflicts;
}

}  // namespace

AccessCounts count_request(const MemoryRequest& request) {
  AccessCounts counts{.requests = 1, .bytes = std::uint64_t{request.bytes} * count_lanes(request.lanes)};
  if (request.region->kind == MemoryKind::kShared) {
    counts.bank_conflicts = count_bank_conflicts(request);
  } else {
    for_each_distinct_unit(request, request.lanes, kSectorShift, [&](std::uint32_t /*sector*/) { ++counts.sectors; });
  }
  return counts;
}

void AccessCounter::on_access(Warp& warp, const MemoryRequest& request) {
  const MemoryKind kind = request.region->kind;
  if (kind == MemoryKind::kLocal || kind == MemoryKind::kConstant) return;
  const Operation first_operation = kind == MemoryKind::kShared ? Operation::kSharedLoad : Operation::kGlobalLoad;
  const auto operation = static_cast<Operation>(std::to_underlying(first_operation) + std::to_underlying(request.kind));
  counts_[{get_device_site(warp.current.frame, *request.instruction), operation}] += count_request(request);
}

void AccessCounter::add_counts(const Kernel& kernel, const LaunchConfig& config, Counts& counts) const {
  ++counts.launches_by_kernel[kernel.name];
  for (const auto& [key, total] : counts_)
    counts.sites[{kernel.name, nest_sites(key.first, config.site), key.second}] += total;
}

}  // namespace emulator
