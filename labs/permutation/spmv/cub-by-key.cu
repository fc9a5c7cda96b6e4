#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/expanded_keys.cuh"
#include "labs/permutation/spmv/functor.h"

namespace problems {
namespace {

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  const auto products =
      thrust::make_transform_iterator(thrust::counting_iterator(0U), GatherProduct{columns, values, x});
  sum_by_expanded_keys(products, offsets, y, n, row_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
