#include "emulator/runtime/stream_races.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "emulator/core/findings.h"
#include "emulator/core/settings.h"
#include "emulator/interpreter/builtins.h"
#include "emulator/runtime/host_protection.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {
namespace {

struct PendingState {
  PendingAccessesByRegion device_accesses;
  PendingAccessesByRegion host_accesses;
};

PendingAccessesByRegion& select_pending_accesses(const Region& region) {
  auto& state = get_instance<PendingState>();
  return is_host_accessible(region) ? state.host_accesses : state.device_accesses;
}

AccessMode get_access_mode(const Footprint& footprint) {
  return {.is_write = footprint.kind != AccessKind::kLoad,
          .is_atomic = footprint.is_atomic,
          .is_system_scope = footprint.is_system_scope};
}

std::string_view choose_verb(const Accessor& accessor, AccessMode mode) {
  if (accessor.operation == OperationType::kAllocation) return "allocates";
  if (accessor.operation == OperationType::kFree) return "frees";
  if (!mode.is_write) return "reads";
  return mode.is_atomic ? "atomically updates" : "writes";
}

// Two launches of one kernel have the same site, so the name includes the line of the launch.
std::string describe_accessor(const Accessor& accessor) {
  const unsigned line = resolve_source_line(accessor.launch_site).line;
  return line == 0 ? accessor.name : fmt::format("{} (launched at line {})", accessor.name, line);
}

// The end of a finding's message, and its usual cause.
struct RaceExplanation {
  std::string_view missing_order;
  std::string_view usual_cause;
};

RaceExplanation explain_race(const Accessor& earlier, const Accessor& later, bool precedes_dependency_wait) {
  constexpr std::string_view kHostOrder = "the host has not waited for it";
  constexpr std::string_view kStreamOrder = "they are in different streams, and nothing orders them";
  const auto has_queue = [&](QueueType type) { return earlier.queue == type || later.queue == type; };
  if (precedes_dependency_wait) {
    return {"the later kernel has not yet waited for the earlier one",
            "A programmatic dependent launch can start early; call cudaGridDependencySynchronize() before the access."};
  }
  if (later.queue == QueueType::kHost && later.operation == OperationType::kFree) {
    return {kHostOrder, "cudaFree does not wait for the users of memory from cudaMallocAsync; use cudaFreeAsync."};
  }
  if (later.queue == QueueType::kHost) {
    return {kHostOrder, earlier.operation == OperationType::kKernel
                            ? "A launch returns before the kernel has run; call cudaDeviceSynchronize(), or "
                              "cudaStreamSynchronize() on the kernel's stream, before the host uses the memory."
                            : "An asynchronous call returns before its work is done; call cudaStreamSynchronize() on "
                              "its stream before the host uses the memory."};
  }
  if (earlier.queue == QueueType::kGraphNode && later.queue == QueueType::kGraphNode) {
    return {"no dependency orders these graph nodes",
            "Nodes run concurrently unless a path of edges connects them; add a dependency, or an event in a capture."};
  }
  if (later.operation == OperationType::kFree) {
    return {kStreamOrder,
            "cudaFreeAsync is ordered only in its own stream; make that stream wait for an event that is recorded "
            "after the memory's last use."};
  }
  if (earlier.operation == OperationType::kAllocation) {
    return {kStreamOrder,
            "cudaMallocAsync is ordered only in its own stream; make the other stream wait for an event that is "
            "recorded after the allocation."};
  }
  if (has_queue(QueueType::kLegacy) && has_queue(QueueType::kNonBlocking)) {
    return {"a non-blocking stream does not synchronize with the default stream",
            "Issue both in one stream, or synchronize the first one's stream in between. Even cudaMemset and a "
            "cudaMemcpy to the device can return before they are complete."};
  }
  return {kStreamOrder,
          "Streams run concurrently; issue both in one stream, or call cudaEventRecord() after the first and "
          "cudaStreamWaitEvent() before the second."};
}

void report_race(const Conflict& earlier, const Accessor& later, const Footprint& footprint, bool is_early) {
  const RaceExplanation explanation = explain_race(earlier.accessor, later, is_early);
  report_finding(FindingKind::kRace, {earlier.accessor.site, later.site}, explanation.usual_cause, [&] {
    const Region& region = *footprint.region;
    std::string memory = region.describe();
    if (earlier.range != ByteRange{0, region.size}) memory = fmt::format("byte {} of {}", earlier.range.begin, memory);
    return fmt::format("{} {} {}, and {} {} it; {}", describe_accessor(earlier.accessor),
                       choose_verb(earlier.accessor, earlier.mode), memory, describe_accessor(later),
                       choose_verb(later, get_access_mode(footprint)), explanation.missing_order);
  });
}

std::vector<Conflict> find_conflicts(const Footprint& footprint, const VectorClock& predecessors) {
  PendingAccessesByRegion& pending = select_pending_accesses(*footprint.region);
  const auto entry = pending.find(footprint.region);
  if (entry == pending.end()) return {};
  entry->second.discard_completed();
  return entry->second.find_conflicts(footprint.ranges, get_access_mode(footprint), predecessors);
}

// A kernel's footprint has a site of its own, which includes that of the launch.
Accessor locate_access(Accessor accessor, const Footprint& footprint) {
  if (footprint.site != 0) accessor.launch_site = std::exchange(accessor.site, footprint.site);
  return accessor;
}

void prepare_completion() {
  unprotect_host_memory();
  flush_device_output();
}

[[gnu::destructor]] void flush_output_at_exit() { flush_device_output(); }

}  // namespace

StreamOrder& get_stream_order() { return get_instance<StreamOrder>(); }
PendingAccessesByRegion& get_pending_host_accesses() { return get_instance<PendingState>().host_accesses; }

void record_operation(Queue& queue, Accessor accessor, std::span<const Footprint> footprints) {
  if (!get_settings().checks_all) return;
  accessor.queue = queue.type;
  const OperationOrder order = get_stream_order().enqueue(queue, accessor.operation == OperationType::kKernel);
  for (const Footprint& footprint : footprints) {
    const VectorClock& predecessors =
        footprint.precedes_dependency_wait ? order.early_predecessors : order.predecessors;
    for (const Conflict& conflict : find_conflicts(footprint, predecessors)) {
      const bool is_early = conflict.epoch.tick <= order.predecessors.get_tick(*conflict.epoch.timeline);
      report_race(conflict, locate_access(accessor, footprint), footprint, is_early);
    }
  }
  for (const Footprint& footprint : footprints) {
    if (footprint.region->is_freed) continue;
    select_pending_accesses(*footprint.region)[footprint.region].record(
        footprint.ranges, get_access_mode(footprint), order.epoch, locate_access(accessor, footprint));
  }
}

bool check_host_access(Accessor accessor, const Footprint& footprint) {
  std::vector<Conflict> conflicts = find_conflicts(footprint, {});
  std::erase_if(conflicts,
                [](const Conflict& conflict) { return conflict.accessor.operation == OperationType::kAllocation; });
  if (conflicts.empty()) return false;

  // Through a system-scope atomic or a flag that a kernel polls, the host and the device synchronize unobserved.
  const auto is_synchronization = [](const Conflict& conflict) { return conflict.mode.is_system_scope; };
  if (accessor.operation == OperationType::kHostAccess && std::ranges::all_of(conflicts, is_synchronization)) {
    complete_all_operations();
    return true;
  }
  accessor.site = capture_host_site();
  for (const Conflict& conflict : conflicts) report_race(conflict, accessor, footprint, false);
  return true;
}

void discard_pending_accesses(const Region& region) {
  if (is_host_accessible(region)) unprotect_host_memory();
  select_pending_accesses(region).erase(&region);
}

void complete_queue(Queue& queue) {
  prepare_completion();
  get_stream_order().synchronize(queue);
}

void complete_operations(VectorClock& clock) {
  prepare_completion();
  clock.mark_completed();
}

void complete_all_operations() {
  prepare_completion();
  get_stream_order().synchronize_device();
  get_instance<PendingState>() = {};
}

}  // namespace emulator::runtime
