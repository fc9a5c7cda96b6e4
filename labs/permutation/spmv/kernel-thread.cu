// Step 1: one thread per row. The lanes of a warp read different rows, so none of their loads is coalesced.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void multiply_rows(const int* offsets, const int* columns, const float* values, const float* x, float* y,
                              std::size_t row_count) {
  const std::size_t row = get_global_index();
  if (row >= row_count) return;
  float sum = 0;
  for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
           std::size_t row_count) {
  multiply_rows<<<get_block_count(row_count), kThreadsPerBlock>>>(offsets, columns, values, x, y, row_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
