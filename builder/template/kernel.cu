// A hand-written kernel with one thread for each element.
#include <cstddef>

#include "bench/harness/variant.h"
#include "loop.h"

constexpr unsigned kThreadsPerBlock = 256;

__global__ void loop_kernel(const float* x, const float* y, float* out, std::size_t n) {
  // Adjacent threads access adjacent elements, so the loads and the store of each warp are coalesced.
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = LoopBody{}(x[i], y[i]);
}

// The arrays are in device memory.
void solve(const float* x, const float* y, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  loop_kernel<<<block_count, kThreadsPerBlock>>>(x, y, out, n);
}

PRIMLAB_VARIANT(solve);
