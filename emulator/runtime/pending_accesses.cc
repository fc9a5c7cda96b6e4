#include "emulator/runtime/pending_accesses.h"

#include <algorithm>
#include <utility>

namespace emulator::runtime {
namespace {

// Returns the first segment in [first, last) that ends after `offset`.
template <class Iterator>
Iterator skip_segments(Iterator first, Iterator last, std::size_t offset) {
  return std::partition_point(first, last, [&](const auto& segment) { return segment.end <= offset; });
}

}  // namespace

std::vector<Conflict> PendingAccesses::find_conflicts(std::span<const ByteRange> ranges, AccessMode mode,
                                                      const VectorClock& predecessors) const {
  std::vector<Conflict> conflicts;
  for (const History& history : histories_) {
    if ((!mode.is_write && !history.mode.is_write) || (mode.is_atomic && history.mode.is_atomic)) continue;
    const std::uint64_t ordered_tick = predecessors.get_tick(*history.timeline);
    if (history.last_tick <= ordered_tick) continue;
    auto segment = history.segments.begin();
    const auto end = history.segments.end();
    for (const ByteRange& range : ranges) {
      segment = skip_segments(segment, end, range.begin);
      while (segment != end && segment->begin < range.end && segment->tick <= ordered_tick) ++segment;
      if (segment == end || segment->begin >= range.end) continue;
      conflicts.push_back({.range = {std::max(range.begin, segment->begin), std::min(range.end, segment->end)},
                           .mode = history.mode,
                           .accessor = segment->accessor,
                           .epoch = {history.timeline, segment->tick}});
      break;
    }
  }
  return conflicts;
}

void PendingAccesses::record(std::span<const ByteRange> ranges, AccessMode mode, const Epoch& epoch,
                             const Accessor& accessor) {
  if (ranges.empty()) return;
  auto history = std::ranges::find_if(
      histories_, [&](const History& other) { return other.timeline == epoch.timeline && other.mode == mode; });
  if (history == histories_.end()) history = histories_.insert(history, {.timeline = epoch.timeline, .mode = mode});
  history->last_tick = epoch.tick;

  // Merges `ranges` with the segments in [first, last), which are those that the span of `ranges` overlaps.
  std::vector<Segment>& segments = history->segments;
  const auto first = skip_segments(segments.begin(), segments.end(), ranges.front().begin);
  auto last = first;
  std::vector<Segment> merged;
  for (const ByteRange& range : ranges) {
    for (; last != segments.end() && last->begin < range.end; ++last) {
      if (last->begin < range.begin) {
        merged.push_back({last->begin, std::min(last->end, range.begin), last->tick, last->accessor});
      }
      if (last->end > range.end) {
        last->begin = range.end;
        break;
      }
    }
    merged.push_back({range.begin, range.end, epoch.tick, accessor});
  }
  const auto overwritten_count = std::min(last - first, std::ssize(merged));
  const auto position = std::copy_n(merged.begin(), overwritten_count, first);
  segments.insert(segments.erase(position, last), merged.begin() + overwritten_count, merged.end());
}

void PendingAccesses::discard_completed() {
  std::erase_if(histories_,
                [](const History& history) { return history.last_tick <= history.timeline->completed_tick; });
  for (History& history : histories_) {
    const std::uint64_t completed_tick = history.timeline->completed_tick;
    if (std::exchange(history.discarded_tick, completed_tick) == completed_tick) continue;
    std::erase_if(history.segments, [&](const Segment& segment) { return segment.tick <= completed_tick; });
  }
}

std::vector<ByteRange> PendingAccesses::list_pages(bool is_write, std::size_t page_bytes,
                                                   std::size_t page_offset) const {
  std::vector<ByteRange> pages;
  for (const History& history : histories_) {
    if (history.mode.is_write != is_write) continue;
    for (auto segment = history.segments.begin(); segment != history.segments.end();) {
      const ByteRange range{(page_offset + segment->begin) / page_bytes,
                            (page_offset + segment->end - 1) / page_bytes + 1};
      if (!pages.empty() && pages.back().begin <= range.begin && range.begin <= pages.back().end) {
        pages.back().end = std::max(pages.back().end, range.end);
      } else {
        pages.push_back(range);
      }
      segment = skip_segments(segment, history.segments.end(), range.end * page_bytes - page_offset);
    }
  }
  return pages;
}

std::size_t PendingAccesses::count_segments() const {
  std::size_t count = 0;
  for (const History& history : histories_) count += history.segments.size();
  return count;
}

}  // namespace emulator::runtime
