#include "emulator/analysis/footprint_recorder.h"

#include <algorithm>
#include <ranges>

#include "emulator/analysis/race_detector.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/faults.h"

namespace emulator {

void FootprintRecorder::on_unpadded_access(Warp& warp, const MemoryRequest& request) {
  Region& region = *request.region;
  if (region.kind >= MemoryKind::kShared || region.address == kParameterWindow) return;
  const bool is_atomic = is_atomic_access(request);
  // CUB relies on where its own kernels trigger their successors, which footprints do not record.
  const Grid& grid = warp.worker->grid;
  const bool precedes_wait = grid.config.is_programmatic_dependent && !warp.block->has_waited_for_dependency &&
                             !grid.program.entry->is_library_code;
  // A volatile load is how a kernel reads a flag that the host sets.
  const MemoryOrder& order = request.instruction->info->order;
  const bool includes_host =
      order.includes_host || (request.kind == AccessKind::kLoad && order.strength != MemoryOrder::kWeak);
  const unsigned category = std::to_underlying(request.kind) * 8U + (includes_host ? 4U : 0U) + (is_atomic ? 2U : 0U) +
                            (precedes_wait ? 1U : 0U);
  const auto [position, is_new] = entries_.try_emplace({&region, category});
  Entry& entry = position->second;
  if (is_new) {
    entry = {footprints_.size(), ByteSet(region.size)};
    footprints_.push_back({&region,
                           request.kind,
                           is_atomic,
                           precedes_wait,
                           get_full_site(warp, *request.instruction),
                           {},
                           includes_host});
  }
  if (entry.bytes.is_full()) return;
  std::vector<ByteRange>& ranges = footprints_[entry.index].ranges;
  constexpr std::size_t kMaxListedRanges = 1024;
  request.for_each_range(
      [&](ByteRange range) { ranges.size() < kMaxListedRanges ? ranges.push_back(range) : entry.bytes.insert(range); });
}

std::vector<Footprint> FootprintRecorder::take_footprints() {
  for (Entry& entry : entries_ | std::views::values) {
    Footprint& footprint = footprints_[entry.index];
    std::vector<ByteRange> ranges = std::exchange(footprint.ranges, {});
    if (entry.bytes.is_empty()) {
      std::ranges::sort(ranges, {}, &ByteRange::begin);
    } else {
      for (const ByteRange range : ranges) entry.bytes.insert(range);
      ranges = entry.bytes.list_ranges({0, footprint.region->size});
    }
    for (const ByteRange range : ranges) {
      if (footprint.ranges.empty() || footprint.ranges.back().end < range.begin) footprint.ranges.push_back(range);
      footprint.ranges.back().end = std::max(footprint.ranges.back().end, range.end);
    }
  }
  return std::move(footprints_);
}

}  // namespace emulator
