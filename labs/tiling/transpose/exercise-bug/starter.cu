// Find the bug. This program contains exactly one; fix it with the smallest possible change.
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
  __shared__ float tile[kTileDim][kTileDim + 1];
  const std::size_t first_row = std::size_t{blockIdx.y} * kTileDim;
  const std::size_t first_column = std::size_t{blockIdx.x} * kTileDim;

  std::size_t row = first_row + threadIdx.y;
  std::size_t column = first_column + threadIdx.x;
  if (row < row_count && column < column_count) tile[threadIdx.y][threadIdx.x] = in[row * column_count + column];
  __syncthreads();

  row = first_row + threadIdx.x;
  column = first_column + threadIdx.y;
  if (row < row_count && column < column_count) out[column * column_count + row] = tile[threadIdx.x][threadIdx.y];
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const dim3 grid(count_tiles(column_count), count_tiles(row_count));
  transpose<<<grid, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}
