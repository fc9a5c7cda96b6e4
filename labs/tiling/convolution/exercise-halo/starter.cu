// This program is correct, but it loads each input from global memory 25 times. Stage the inputs of each block in
// shared memory, so that the sector count falls to less than a quarter.
//
// Convolve the row-major matrix `in` with the 5 by 5 matrix `filter`. `in` and `out` have row_count rows and
// column_count columns. out[row][column] is the sum of filter[i][j] * in[row + i - 2][column + j - 2] for all i < 5 and
// j < 5, where an element outside `in` counts as 0. For example, if filter[1][2] = 100, filter[2][2] = 1, filter[2][3]
// = 10, and all other weights are 0:
//
//   in = [1, 2, 3,   gives   out = [ 21,  32,   3,
//         4, 5, 6]                  154, 265, 306]
//
// All pointers are device pointers, the arrays do not overlap, and both dimensions are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
#include <cstddef>

constexpr unsigned kFilterRadius = 2;
constexpr unsigned kFilterDim = 2 * kFilterRadius + 1;
constexpr unsigned kTileDim = 16;

__constant__ float constant_filter[kFilterDim][kFilterDim];

__global__ void convolve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const std::size_t row = std::size_t{blockIdx.y} * kTileDim + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * kTileDim + threadIdx.x;
  if (row >= row_count || column >= column_count) return;
  float sum = 0;
  for (unsigned i = 0; i < kFilterDim; ++i) {
    for (unsigned j = 0; j < kFilterDim; ++j) {
      // An index below 0 wraps around to a large unsigned value, so one comparison checks both bounds.
      const std::size_t in_row = row + i - kFilterRadius;
      const std::size_t in_column = column + j - kFilterRadius;
      if (in_row >= row_count || in_column >= column_count) continue;
      sum += constant_filter[i][j] * in[in_row * column_count + in_column];
    }
  }
  out[row * column_count + column] = sum;
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  cudaMemcpyToSymbolAsync(constant_filter, filter, sizeof constant_filter, 0, cudaMemcpyDeviceToDevice);
  const dim3 grid(count_tiles(column_count), count_tiles(row_count));
  convolve<<<grid, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}
