#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/transform/clamped_square/functor.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  thrust::transform(thrust::device, a, a + n, b, out, ClampedSquare{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
