#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/matmul/functor.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  const thrust::counting_iterator<std::size_t> indices_begin(0);
  const thrust::counting_iterator<std::size_t> indices_end(m * n);
  thrust::transform(thrust::device, indices_begin, indices_end, c, ProductElement{a, b, n, k});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
