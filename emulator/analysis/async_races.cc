#include "emulator/analysis/async_races.h"

#include <fmt/format.h>

#include <ranges>

#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

// Returns a lane of `first` whose bytes overlap with those of a lane of `second`.
std::optional<unsigned> find_overlapping_lane(const MemoryRequest& first, const MemoryRequest& second) {
  std::optional<unsigned> result;
  second.for_each_range([&](ByteRange range) {
    for_each_lane(first.lanes, [&](unsigned lane) {
      const std::size_t offset = first.get_offset(lane);
      if (!result && offset < range.end && range.begin < offset + first.bytes) result = lane;
    });
  });
  return result;
}

void report_async_race(const Warp& warp, const MemoryRequest& request) {
  for (const CopyQueue& queue : warp.block->cluster->async.queues | std::views::values) {
    for (const PendingAccess& pending : queue.accesses) {
      const MemoryRequest& copy = pending.request;
      if (copy.region != request.region || (copy.kind == AccessKind::kLoad && request.kind == copy.kind)) continue;
      const std::optional<unsigned> lane = find_overlapping_lane(request, copy);
      if (!lane) continue;
      return report_finding(
          FindingKind::kRace,
          {get_full_site(warp, *request.instruction), get_full_site(warp.worker->grid, nullptr, *copy.instruction)},
          "Wait for the copy, through its barrier or pipeline, before the access. If the wait covers only the calling "
          "thread's copies, a __syncthreads() must follow it.",
          [&] {
            return fmt::format(
                "{} {} {} in shared memory while an asynchronous copy may still be {} it", describe_thread(warp, *lane),
                request.kind == AccessKind::kLoad ? "reads" : "writes",
                request.region->describe_element(static_cast<std::int64_t>(request.get_offset(*lane)), request.bytes),
                copy.kind == AccessKind::kLoad ? "reading" : "writing");
          });
    }
  }
}

}  // namespace

void AsyncRaceCheck::start_block(const Block& block) {
  if (pending_bytes_.empty()) return;
  for (const Region& region : block.shared_regions) pending_bytes_.erase(&region);
}

void AsyncRaceCheck::set_pending(const MemoryRequest& request, bool is_pending) {
  const auto [entry, is_new] = pending_bytes_.try_emplace(request.region);
  if (is_new) entry->second = {ByteSet(request.region->size), ByteSet(request.region->size)};
  ByteSet& bytes = entry->second[std::to_underlying(request.kind)];
  request.for_each_range([&](ByteRange range) { is_pending ? bytes.insert(range) : bytes.erase(range); });
}

void AsyncRaceCheck::check_overlap(const Warp& warp, const MemoryRequest& request) {
  const auto entry = pending_bytes_.find(request.region);
  if (entry == pending_bytes_.end()) return;
  const auto overlaps = [&](const ByteSet& bytes) {
    std::size_t count = 0;
    if (!bytes.is_empty()) request.for_each_range([&](ByteRange range) { count += bytes.count(range); });
    return count != 0;
  };
  const auto& [read_bytes, written_bytes] = entry->second;
  if ((overlaps(written_bytes) || (request.kind != AccessKind::kLoad && overlaps(read_bytes))) &&
      reported_instructions_.insert(request.instruction).second) {
    report_async_race(warp, request);
  }
}

}  // namespace emulator
