// Step 3: load balancing. The blocks divide the elements, and not the segments, so each block loads the same amount.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiled_segmented_sum.cuh"

namespace problems {
namespace {

void solve(const float* in, const int* offsets, float* out, std::size_t n, std::size_t segment_count) {
  launch_tiled_segmented_sum([=] __device__(std::size_t i) { return in[i]; }, offsets, out, n, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
