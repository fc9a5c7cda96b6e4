// Each thread computes one output. All lanes of a warp read the same weight, so the filter is in constant memory.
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
