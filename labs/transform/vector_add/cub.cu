#include <cub/device/device_transform.cuh>

#include <cstddef>
#include <cuda/std/functional>
#include <cuda/std/tuple>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  bench::check(cub::DeviceTransform::Transform(cuda::std::tuple{a, b}, out, n, cuda::std::plus<float>{}));
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
