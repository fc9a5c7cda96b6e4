// Step 1: one thread per segment. The lanes of a warp read different segments, so their loads are not coalesced.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void sum_segments(const float* in, const int* offsets, float* out, std::size_t segment_count) {
  const std::size_t segment = get_global_index();
  if (segment >= segment_count) return;
  float sum = 0;
  for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) sum += in[i];
  out[segment] = sum;
}

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  sum_segments<<<get_block_count(segment_count), kThreadsPerBlock>>>(in, offsets, out, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
