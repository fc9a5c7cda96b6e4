// Allocates and starts the clusters that a worker executes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Allocates the memory and the warps of a cluster. `resident_index` is the number of clusters that `worker` already
// has.
std::unique_ptr<Cluster> allocate_cluster(Worker& worker, std::size_t resident_index);

// Makes `cluster`, which is new or has finished, ready to run as the cluster with `linear_index` in the grid.
void start_cluster(Worker& worker, Cluster& cluster, std::uint64_t linear_index);

}  // namespace emulator
