// Step 3: kernel fusion. The segmented sum computes each product as it loads its tile, so the products never reach
// global memory.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiled_segmented_sum.cuh"
#include "labs/permutation/spmv/functor.h"

namespace problems {
namespace {

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  launch_tiled_segmented_sum(GatherProduct{columns, values, x}, offsets, y, n, row_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
