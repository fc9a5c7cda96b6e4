#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/convolution/functor.h"

namespace problems {
namespace {

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  const ConvolveElement convolve{in, filter, static_cast<unsigned>(row_count), static_cast<unsigned>(column_count)};
  const thrust::counting_iterator<unsigned> indices(0);
  thrust::transform(thrust::device, indices, indices + static_cast<std::ptrdiff_t>(row_count * column_count), out,
                    convolve);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
