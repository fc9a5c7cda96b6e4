#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  for (std::size_t row = 0; row < row_count; ++row) {
    for (std::size_t column = 0; column < column_count; ++column) {
      out[column * row_count + row] = in[row * column_count + column];
    }
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
