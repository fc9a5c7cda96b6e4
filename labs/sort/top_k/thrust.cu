// Thrust has no partial sort, so this variant sorts a copy of the whole array.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cstddef>
#include <cuda/std/functional>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n, std::size_t k) {
  auto* const sorted = bench::scratch<float>(n);
  thrust::copy(thrust::device, in, in + n, sorted);
  thrust::sort(thrust::device, sorted, sorted + n, cuda::std::greater<float>{});
  thrust::copy(thrust::device, sorted, sorted + k, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
