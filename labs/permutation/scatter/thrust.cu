#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  thrust::scatter(thrust::device, in, in + n, map, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
