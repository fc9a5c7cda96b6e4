#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
           std::size_t row_count) {
  for (std::size_t row = 0; row < row_count; ++row) {
    float sum = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
