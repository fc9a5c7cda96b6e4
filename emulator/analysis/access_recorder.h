// Enters accesses in a region's shadow memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include "emulator/analysis/shadow_memory.h"

namespace emulator {

// Records the accesses of one request in an AccessHistory.
class AccessRecorder {
 public:
  // The request is in `segment`. Accesses before `epoch` are ordered before every thread, and those of its block before
  // `barrier_segment` are ordered before it.
  AccessRecorder(ShadowMemory& shadow, AccessHistory& history, const HappensBefore& order, Segment segment,
                 Segment epoch, Segment barrier_segment)
      : shadow_(shadow),
        history_(history),
        order_(order),
        latest_(shadow.open_plane(history.latest, segment)),
        warp_id_(order.get_warp_id(segment)),
        epoch_(epoch),
        barrier_segment_(barrier_segment) {}

  [[gnu::always_inline]] void record_access(std::size_t cell, AccessRecord record) {
    const AccessRecord previous = std::exchange(latest_[cell], record);
    const int distance = get_distance(previous, record);
    if (distance == 0) return;
    if (farthest_ == nullptr) farthest_ = shadow_.open_plane(history_.farthest, history_.latest.max_segment);
    if (distance == kOtherBlock || distance >= get_distance(farthest_[cell], record)) farthest_[cell] = previous;
  }

 private:
  static constexpr int kOtherBlock = 3;

  // Returns 0 if `earlier` is ordered before `record`; otherwise 1 within a warp, 2 within a block, or kOtherBlock.
  [[nodiscard, gnu::always_inline]] int get_distance(AccessRecord earlier, AccessRecord record) const {
    if (earlier.segment() < epoch_) return 0;
    const std::uint32_t difference = order_.get_warp_id(earlier.segment()) ^ warp_id_;
    if (difference >= kLanes) return kOtherBlock;
    if (earlier.segment() < barrier_segment_) return 0;
    if (difference != 0) return 2;
    return earlier.lane() != record.lane() ? 1 : 0;
  }

  ShadowMemory& shadow_;
  AccessHistory& history_;
  const HappensBefore& order_;
  AccessRecord* latest_;
  AccessRecord* farthest_ = nullptr;
  std::uint32_t warp_id_;
  Segment epoch_;
  Segment barrier_segment_;
};

// Logs the plain access `request`, whose lane 0 has `record`, if it cannot race with any access since `epoch` and the
// log has capacity. Returns whether it did.
bool defer_access(ShadowMemory& shadow, const MemoryRequest& request, AccessRecord record, Segment epoch,
                  Segment barrier_segment);

// Enters the accesses that are logged since `epoch` in the cells, and stops logging until the next epoch.
void record_deferred_accesses(ShadowMemory& shadow, const HappensBefore& order, Segment epoch);

}  // namespace emulator
