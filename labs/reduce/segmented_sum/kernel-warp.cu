// Step 2: one warp per segment. Its lanes read consecutive elements, and combine their sums with shuffles.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void sum_segments(const float* in, const int* offsets, float* out, std::size_t segment_count) {
  const std::size_t segment = get_global_index() / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  if (segment >= segment_count) return;  // All lanes of a warp return together.
  const unsigned end = offsets[segment + 1];
  float sum = 0;
  for (unsigned i = offsets[segment] + lane; i < end; i += kWarpSize) sum += in[i];
  for (unsigned offset = kWarpSize / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(kFullMask, sum, offset);
  if (lane == 0) out[segment] = sum;
}

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  sum_segments<<<get_block_count(segment_count * kWarpSize), kThreadsPerBlock>>>(in, offsets, out, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
