#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cstddef>
#include <cuda/std/functional>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  thrust::transform(thrust::device, a, a + n, b, out, cuda::std::plus<float>{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
