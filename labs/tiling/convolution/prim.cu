#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/convolution/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  const ConvolveElement convolve{in, filter, static_cast<unsigned>(row_count), static_cast<unsigned>(column_count)};
  prim::transform(prim::counting(0U), out, row_count * column_count, convolve);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
