// A grid-wide barrier for a cooperative launch. It avoids the compile time of the cooperative groups header.
#pragma once

#include "lib/core/status.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Blocks until all threads of the grid have called it, and makes their earlier writes visible to the caller. Each
// barrier needs its own `arrival_count` in global memory, which must initially be 0.
__device__ inline void synchronize_grid(StatusWord& arrival_count) {
  __syncthreads();
  if (get_thread_index() == 0) {
    asm volatile("red.release.gpu.add.u64 [%0], 1;" : : "l"(&arrival_count) : "memory");
    for (StatusWord count = 0; count < gridDim.x;)
      asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(count) : "l"(&arrival_count) : "memory");
  }
  __syncthreads();
}

}  // namespace prim::detail
