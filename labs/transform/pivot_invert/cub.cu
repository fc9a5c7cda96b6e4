#include <cub/device/device_transform.cuh>
#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <cuda/std/tuple>

#include "bench/harness/variant.h"
#include "labs/transform/pivot_invert/functor.h"

namespace problems {
namespace {

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  const cuda::std::tuple inputs{thrust::counting_iterator<std::size_t>(0), h};
  bench::check(cub::DeviceTransform::Transform(inputs, h, n, PivotInvert{pos, value}));
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
