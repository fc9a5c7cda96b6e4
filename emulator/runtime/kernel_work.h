// Kernel launches, and the device's limits on them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

#include "emulator/interpreter/launch.h"
#include "emulator/runtime/registry.h"
#include "emulator/runtime/streams.h"
#include "emulator/runtime/work.h"

namespace emulator::runtime {

inline constexpr unsigned kMaxPortableClusterBlocks = 8;

struct KernelWork : Work {
  // Copies the kernel's `arguments`. Fails the current call if the launch exceeds a limit.
  KernelWork(const void* host_stub, const cudaLaunchConfig_t& launch, void** arguments);

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return cudaGraphNodeTypeKernel; }
  void execute(Queue& queue) const override;

  // Fails the current call if the launch then exceeds a limit.
  void set_attributes(LaunchAttributes launch_attributes);

  // Returns the parameters of a graph node, which point into this object.
  [[nodiscard]] cudaKernelNodeParams get_node_parameters() const;

  const void* host_function;
  const DeviceFunction* function;
  LaunchConfig config;
  LaunchAttributes attributes;
  std::vector<std::byte> parameter_buffer;
  mutable std::vector<void*> argument_pointers;
};

LaunchAttributes read_launch_attributes(const cudaLaunchConfig_t& launch);

// Returns the cluster dimensions that `attributes` or `function` specify, or 1 x 1 x 1.
ptx::Extents get_cluster_extents(const DeviceFunction& function, const LaunchAttributes& attributes);

// Returns the largest number of blocks that a cluster of `function` may have.
unsigned get_max_cluster_blocks(const DeviceFunction& function);

// Returns how many blocks of `function` a multiprocessor can hold.
int compute_occupancy(const DeviceFunction& function, int block_threads, std::size_t dynamic_shared_bytes);

constexpr ptx::Extents make_extents(dim3 dimensions) { return {dimensions.x, dimensions.y, dimensions.z}; }

}  // namespace emulator::runtime
