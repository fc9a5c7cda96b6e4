// Finds races between the operations of different streams, and between operations and the host.
#pragma once

#include <span>
#include <unordered_map>

#include "emulator/analysis/footprint.h"
#include "emulator/runtime/pending_accesses.h"
#include "emulator/runtime/stream_order.h"

namespace emulator::runtime {

using PendingAccessesByRegion = std::unordered_map<const Region*, PendingAccesses>;

StreamOrder& get_stream_order();

// Returns the pending accesses to managed and pinned memory.
PendingAccessesByRegion& get_pending_host_accesses();

// Appends the operation `accessor` to `queue`. With Settings::checks_all, reports the races of its `footprints` and
// records them as pending.
void record_operation(Queue& queue, Accessor accessor, std::span<const Footprint> footprints);

// Reports the races of `footprint`, which `accessor` performs now on the calling host thread. Returns whether it
// conflicts with a pending access. That is not a race if the pending access is a system-scope atomic or polls.
bool check_host_access(Accessor accessor, const Footprint& footprint);

// Must be called before `region` is freed.
void discard_pending_accesses(const Region& region);

// Record that the host has waited for `queue`, for the operations in `clock`, or for all operations.
void complete_queue(Queue& queue);
void complete_operations(VectorClock& clock);
void complete_all_operations();

}  // namespace emulator::runtime
