#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdint>

#include "bench/harness/variant.h"
#include "labs/permutation/spmv/functor.h"

namespace problems {
namespace {

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
           std::size_t row_count) {
  const auto products =
      thrust::make_transform_iterator(thrust::counting_iterator(0U), GatherProduct{columns, values, x});
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, products, y, static_cast<std::int64_t>(row_count), offsets,
                                           offsets + 1);
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
