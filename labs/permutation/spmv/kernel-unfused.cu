// Step 2: one thread per nonzero element computes its product, which coalesces the loads of the matrix. The
// load-balanced kernel of reduce/segmented_sum then sums the products of each row.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"
#include "labs/common/tiled_segmented_sum.cuh"
#include "labs/permutation/spmv/functor.h"

namespace problems {
namespace {

__global__ void store_products(GatherProduct gather_product, float* products, std::size_t n) {
  const std::size_t i = get_global_index();
  if (i < n) products[i] = gather_product(i);
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  auto* const products = bench::scratch<float>(n);
  store_products<<<get_block_count(n), kThreadsPerBlock>>>(GatherProduct{columns, values, x}, products, n);
  launch_tiled_segmented_sum([=] __device__(std::size_t i) { return products[i]; }, offsets, y, n, row_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
