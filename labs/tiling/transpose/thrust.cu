#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/transpose/functor.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const TransposeIndex transpose_index{static_cast<unsigned>(row_count), static_cast<unsigned>(column_count)};
  const auto map = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), transpose_index);
  thrust::gather(thrust::device, map, map + static_cast<std::ptrdiff_t>(row_count * column_count), in, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
