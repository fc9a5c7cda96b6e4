#include "emulator/analysis/race_report.h"

#include <fmt/format.h>

#include "emulator/analysis/launch_recorder.h"
#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

const char* get_race_cause(const Race& race) {
  const InstructionInfo& info = *race.request.instruction->info;
  const std::uint32_t warp_id = HappensBefore::get_warp_id(race.warp);
  const bool is_same_block = race.earlier_warp_id / kLanes == warp_id / kLanes;
  if (info.is_library_code || race.warp.worker->grid.program.entry->is_library_code) {
    return "A library algorithm runs its elements in parallel: its output must not overlap what other elements read, "
           "its functor must not write shared data without an atomic, and temporary storage must not be reused without "
           "a barrier.";
  }
  if (!is_same_block && (race.earlier.has_flag(AccessRecord::kHasBlockScope) || info.order.scope == Scope::kBlock)) {
    return "An atomic with block scope, such as atomicAdd_block, is not atomic between blocks; use the device-wide "
           "form.";
  }
  if (race.lacks_only_acquire_fence) {
    return "A thread that reads a flag or acquires a lock needs a __threadfence() before it accesses the data.";
  }
  const bool is_volatile =
      info.order.strength == MemoryOrder::kVolatile || race.earlier.has_flag(AccessRecord::kIsVolatileStore);
  if (!is_volatile && race.is_earlier_atomic != (info.role == Role::kAtomic)) {
    return is_same_block ? "A plain access races with an atomic one; put a __syncthreads() between them."
                         : "A plain access races with an atomic one in another block; initialize the location before "
                           "the launch and read it after the launch, or make both accesses atomic.";
  }
  if (race.is_read_modify_write) {
    return "Several threads read, modify and write the same location, so updates are lost; use an atomic, such as "
           "atomicAdd, or a reduction.";
  }
  if (!is_same_block) {
    return "Blocks run in any order and __syncthreads() does not synchronize different blocks; use an atomic, a second "
           "launch, or a __threadfence() before the flag is set. volatile alone orders nothing.";
  }
  if (race.is_earlier_write && race.request.kind != AccessKind::kLoad && race.earlier.site() == info.site) {
    return "Several threads write different values to the same location; give each its own index, or let one write.";
  }
  if (race.earlier_warp_id != warp_id) return "A __syncthreads() is missing between the two accesses.";
  return race.warp.block->warps.size() == 1 || is_volatile
             ? "Lanes of a warp need not run in lockstep, even on volatile memory; put a __syncwarp() between the two "
               "accesses."
             : "A __syncthreads() is missing between the two accesses. If only lanes of one warp ever share the "
               "location, a __syncwarp() is enough.";
}

}  // namespace

void report_race(const Race& race) {
  const auto& [warp, request, lane] = std::tie(race.warp, race.request, race.lane);
  const LaunchConfig& config = warp.worker->grid.config;
  const Site site = get_full_site(warp, *request.instruction);
  const Site earlier_site =
      race.earlier.site() == request.instruction->info->site ? site : nest_sites(race.earlier.site(), config.site);
  const RacingAccess earlier{earlier_site, race.earlier_warp_id / kLanes,
                             race.earlier_warp_id % kLanes * kLanes + race.earlier.lane(), race.is_earlier_write};
  report_finding(FindingKind::kRace, {earlier_site, site}, get_race_cause(race), [&] {
    for (Observer* const observer : warp.worker->observers) {
      if (auto* const recorder = dynamic_cast<LaunchRecorder*>(observer)) recorder->record_race(earlier, race);
    }
    return fmt::format(
        "{} {} {} in {} memory and {} {} it, with no synchronization between them",
        describe_thread(config, earlier.block, earlier.thread), race.is_earlier_write ? "writes" : "reads",
        request.region->describe_element(static_cast<std::int64_t>(request.get_offset(lane)), request.bytes),
        request.region->kind == MemoryKind::kShared ? "shared" : "global", describe_thread(warp, lane),
        request.kind == AccessKind::kLoad ? "reads" : "writes");
  });
}

}  // namespace emulator
