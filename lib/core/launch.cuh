#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "lib/core/error.h"

namespace prim::detail {

// Returns whether `kernel` was compiled for sm_90 or later, and so supports programmatic dependent launch.
template <class... Parameters>
bool has_sm90_features(void (*kernel)(Parameters...)) {
  cudaFuncAttributes attributes{};
  check_status(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
  return attributes.ptxVersion >= 90;
}

enum class LaunchMode : std::uint8_t {
  kDefault,
  // Programmatic dependent launch: on sm_90 and later, the grid may start before the preceding grid in the stream has
  // completed. The kernel must call wait_for_prerequisite_grid() before it depends on that grid.
  kProgrammaticDependent,
  kCooperative,  // All blocks of the grid are resident at once, so the kernel may contain a grid-wide barrier.
};

// The execution configuration of a one-dimensional grid.
struct LaunchConfig {
  std::size_t block_count;
  int block_threads;
  cudaStream_t stream;
  LaunchMode mode = LaunchMode::kDefault;
  std::size_t dynamic_shared_bytes = 0;
  // The maximum `dynamic_shared_bytes` over all launches of the kernel, if they differ. The limit is an attribute of
  // the kernel, so a launch must not lower it while another host thread is about to launch.
  std::size_t max_dynamic_shared_bytes = 0;
};

// Programmatic dependent launch: blocks until the preceding grid in the stream has completed and flushed its writes,
// and then allows the next grid to launch. It is a no-op before sm_90.
__device__ inline void wait_for_prerequisite_grid() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" : : : "memory");
#endif
}

// Allows the next grid to launch immediately. A kernel that has no work calls it before returning. Block 0 still waits
// for the preceding grid, so that grids complete in stream order. It is a no-op before sm_90.
__device__ inline void trigger_dependent_launch() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" : : : "memory");
  if (blockIdx.x == 0) wait_for_prerequisite_grid();
#endif
}

// Enqueues kernel(arguments...) with the execution configuration `grid`. Throws Error if the launch fails.
template <class... Parameters, class... Arguments>
void launch_kernel(void (*kernel)(Parameters...), const LaunchConfig& grid, const Arguments&... arguments) {
  if (grid.block_count > std::numeric_limits<int>::max()) {
    throw Error(cudaErrorInvalidValue, "grid size " + std::to_string(grid.block_count) + " exceeds the maximum of " +
                                           std::to_string(std::numeric_limits<int>::max()) + " blocks");
  }
  const auto block_count = static_cast<unsigned>(grid.block_count);
  if (grid.dynamic_shared_bytes > 0) {
    check_status(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(std::max(grid.dynamic_shared_bytes, grid.max_dynamic_shared_bytes))),
        "cudaFuncSetAttribute");
  }
  cudaLaunchAttribute attribute{.id = cudaLaunchAttributeIgnore};
  if (grid.mode == LaunchMode::kCooperative) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else if (grid.mode == LaunchMode::kProgrammaticDependent && has_sm90_features(kernel)) {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{.gridDim = block_count,
                                  .blockDim = static_cast<unsigned>(grid.block_threads),
                                  .dynamicSmemBytes = grid.dynamic_shared_bytes,
                                  .stream = grid.stream,
                                  .attrs = &attribute,
                                  .numAttrs = attribute.id == cudaLaunchAttributeIgnore ? 0U : 1U};
  // Unlike <<<...>>> followed by cudaGetLastError(), this does not report a pending error from an earlier call.
  check_status(cudaLaunchKernelEx(&config, kernel, arguments...), "cudaLaunchKernelEx");
}

}  // namespace prim::detail
