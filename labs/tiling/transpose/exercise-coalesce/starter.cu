// This program is correct, but its stores are not coalesced. Coalesce both the loads and the stores, so that the sector
// count falls to less than a quarter.
//
// Write the transpose of `in`, which has row_count rows and column_count columns, to `out`, which has column_count rows
// and row_count columns. Both are row-major: out[column * row_count + row] = in[row * column_count + column].
//
//   in = [1, 2, 3,   gives   out = [1, 4,
//         4, 5, 6]                  2, 5,
//                                   3, 6]
//
// All pointers are device pointers, the arrays do not overlap, and both dimensions are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
#include <cstddef>

constexpr unsigned kTileDim = 32;

__global__ void transpose(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const std::size_t row = std::size_t{blockIdx.y} * kTileDim + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * kTileDim + threadIdx.x;
  if (row < row_count && column < column_count) out[column * row_count + row] = in[row * column_count + column];
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const dim3 grid(count_tiles(column_count), count_tiles(row_count));
  transpose<<<grid, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}
