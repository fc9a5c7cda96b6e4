// Counts the work, the depth and the atomic contention of one launch. docs/emulator.md states the rules.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "emulator/analysis/unpadded_access_observer.h"
#include "emulator/core/dependency_graph.h"
#include "emulator/interpreter/execution_state.h"

namespace emulator {

class DepthCounter : public UnpaddedAccessObserver {
 public:
  // The launch follows those that `graph` has recorded.
  explicit DepthCounter(DependencyGraph& graph) : graph_(graph), max_depth_(graph.depth()) {}

  void on_block_start(Block& block) override;
  void on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_unpadded_access(Warp& warp, const MemoryRequest& request) override;
  void on_warp_barrier(Warp& warp, LaneMask lanes) override;
  void on_block_barrier(Block& block) override;
  void on_release(Warp& warp, LaneMask lanes, SyncToken& token) override;
  void on_acquire(Warp& warp, LaneMask lanes, const SyncToken& token) override;

  // Adds the launch to the graph. Call it once, after the launch.
  void finish_launch() { graph_.finish_launch(max_depth_, max_atomic_count_); }

 private:
  struct WarpState {
    LaneArray<ThreadId> threads{};
    LaneArray<std::uint32_t> work{};   // The instructions that each thread has executed, except while it waited.
    LaneArray<std::uint32_t> depth{};  // The length of the longest chain that ends with its last instruction.

    // A thread whose volatile or atomic read repeats its last read has been polling, and returns to the counts of that.
    LaneArray<const std::byte*> last_read{};
    LaneArray<std::uint32_t> work_at_last_read{};
    LaneArray<std::uint32_t> depth_at_last_read{};
    LaneMask retrying_lanes = 0;  // Their last read provides the expected value of a compare-and-swap.

    // A thread that exchanges no new value between two barriers has been idle, and returns to its work at the first.
    LaneArray<std::uint32_t> work_at_last_barrier{};
    LaneMask busy_lanes = 0;

    [[nodiscard]] std::uint32_t find_max_depth(LaneMask lanes) const;

    // Makes the next instruction of each of `lanes` follow one at `min_depth`.
    void raise_depth(LaneMask lanes, std::uint32_t min_depth);
    void pass_barrier(LaneMask lanes, std::uint32_t barrier_depth);
  };

  // The part of a request that belongs to one thread.
  struct LaneAccess {
    WarpState& state;
    const MemoryRequest& request;
    unsigned lane;
    std::span<DependencyCell> cells;
  };

  void record_load(const LaneAccess& access, bool is_input);
  void record_store(const LaneAccess& access, std::uint32_t value_depth);
  void record_atomics(Warp& warp, const MemoryRequest& request);
  void count_atomic(DependencyCell& cell);

  DependencyGraph& graph_;
  std::vector<WarpState> warps_;  // By resident index.
  std::uint32_t max_depth_;
  std::uint32_t max_atomic_count_ = 0;
};

}  // namespace emulator
