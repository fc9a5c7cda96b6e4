// Records the LaunchTrace of one launch.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "emulator/analysis/flow_tracker.h"
#include "emulator/analysis/launch_trace.h"
#include "emulator/analysis/race_report.h"
#include "emulator/analysis/region_table.h"

namespace emulator {

// A race may occur in any block, so the recorder keeps the events of the latest blocks, and discards them unless the
// block is sampled or has a race.
class LaunchRecorder : public Observer {
 public:
  // Returns null if set_launch_trace_handler has installed no handler, or if the limits permit no further trace.
  static std::unique_ptr<LaunchRecorder> create(const Kernel& kernel, const LaunchConfig& config);

  LaunchRecorder(LaunchTrace trace, bool is_sampled) : trace_(std::move(trace)), is_sampled_(is_sampled) {}

  // If true, the recorder sets Warp::is_traced, and must observe the whole launch. Otherwise it only waits for a race.
  [[nodiscard]] bool is_sampled() const { return is_sampled_; }

  void on_block_start(Block& block) override;
  void on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_access(Warp& warp, const MemoryRequest& request) override;
  void on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                  const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) override;
  void on_fence(Warp& warp, LaneMask lanes, Scope scope) override;
  void on_warp_barrier(Warp& warp, LaneMask lanes) override;
  void on_block_barrier(Block& block) override;
  void on_acquire(Warp& warp, LaneMask lanes, const SyncToken& token) override;

  // Records `race`, whose later access on_access has not yet received.
  void record_race(const RacingAccess& earlier, const Race& race);

  // Passes the trace to the handler, if the launch is sampled or has a race.
  void finish_launch(LaunchStatus status);

 private:
  struct Recording {
    BlockTrace trace;
    bool is_retained = false;
    std::size_t max_events_per_warp = 0;
    std::array<std::size_t, kLanes> event_counts{};  // By warp.
    boost::unordered_flat_map<std::tuple<std::size_t, unsigned, bool>, unsigned> execution_counts;

    // Appends `event` to `trace`, or counts it as omitted if its warp has reached a limit.
    void add_event(const WarpEvent& event);
  };

  // The latest memory instruction. If its warp is traced, each lane counts as invalid until a request includes it.
  struct PendingAccess {
    Recording* recording;
    const Warp* warp;
    const Instruction* instruction;
    WarpEvent event;
  };

  Recording* find_recording(std::uint64_t block_index);
  WarpEvent make_event(const Recording& recording, const Warp& warp, EventKind kind, const Instruction* instruction);
  void add_synchronization(const Warp& warp, EventKind kind, LaneMask lanes, const Instruction* instruction);
  void commit_pending_access();
  [[nodiscard]] bool tracks_flow(const Block& block) const { return is_sampled_ && block.linear_index == 0; }

  LaunchTrace trace_;
  bool is_sampled_;
  RegionTable regions_;
  FlowTracker flow_{regions_};
  std::list<Recording> recordings_;  // The latest block comes first.
  boost::unordered_flat_map<const Instruction*, std::size_t> instruction_ids_;
  std::optional<PendingAccess> pending_;
};

}  // namespace emulator
