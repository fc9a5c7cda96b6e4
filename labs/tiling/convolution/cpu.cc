#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/convolution/functor.h"

namespace problems {
namespace {

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  for (std::size_t row = 0; row < row_count; ++row) {
    for (std::size_t column = 0; column < column_count; ++column) {
      out[row * column_count + column] = convolve_element(in, filter, row_count, column_count, row, column);
    }
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
