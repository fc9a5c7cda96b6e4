// Decides which blocks of a launch are resident, and in which order their warps run.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// The clusters of a launch that have not started.
struct ClusterQueue {
  std::uint64_t cluster_count = 0;
  std::atomic<std::uint64_t> next_position = 0;
};

// Runs clusters on one worker. It runs one cluster at a time, and makes further ones resident, up to the GPU's limit,
// only while the resident ones wait for them. The order is fixed, so results are reproducible.
class Scheduler {
 public:
  Scheduler(Worker& worker, ClusterQueue& queue) : worker_(worker), queue_(queue) {}

  // Runs clusters until the worker's instruction count reaches `end_count`. Returns false once there are no more.
  // Throws LaunchAbort.
  bool run_until(std::uint64_t end_count);

  // Removes the observers of the worker other than `retained_observers`.
  void retain_observers(std::vector<Observer*> retained_observers);

  [[nodiscard]] std::uint64_t finished_cluster_count() const { return finished_cluster_count_; }

 private:
  bool admit_cluster();
  void run_round();
  void respond_to_stall(bool has_progressed);
  [[nodiscard]] std::size_t hash_registers() const;

  Worker& worker_;
  ClusterQueue& queue_;
  std::uint64_t next_position_ = 0;  // This worker has claimed the queue's positions up to `end_position_`.
  std::uint64_t end_position_ = 0;
  std::vector<std::unique_ptr<Cluster>> clusters_;  // The resident ones come first.
  std::size_t resident_count_ = 0;
  std::uint64_t finished_cluster_count_ = 0;
  std::uint64_t stalled_round_count_ = 0;
  std::size_t register_hash_ = 0;
};

}  // namespace emulator
