// A thread without an output still loads its part of the tile, so it may return only after the barrier.
#include <cstddef>

constexpr unsigned kFilterRadius = 2;
constexpr unsigned kFilterDim = 2 * kFilterRadius + 1;
constexpr unsigned kTileDim = 16;
constexpr unsigned kInputTileDim = kTileDim + 2 * kFilterRadius;

__constant__ float constant_filter[kFilterDim][kFilterDim];

__global__ void convolve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  __shared__ float tile[kInputTileDim][kInputTileDim];
  const std::size_t first_row = std::size_t{blockIdx.y} * kTileDim;
  const std::size_t first_column = std::size_t{blockIdx.x} * kTileDim;
  const std::size_t row = first_row + threadIdx.y;
  const std::size_t column = first_column + threadIdx.x;

  for (unsigned i = threadIdx.y; i < kInputTileDim; i += kTileDim) {
    for (unsigned j = threadIdx.x; j < kInputTileDim; j += kTileDim) {
      // An index below 0 wraps around to a large unsigned value, so one comparison checks both bounds.
      const std::size_t in_row = first_row + i - kFilterRadius;
      const std::size_t in_column = first_column + j - kFilterRadius;
      tile[i][j] = in_row < row_count && in_column < column_count ? in[in_row * column_count + in_column] : 0;
    }
  }
  __syncthreads();

  if (row >= row_count || column >= column_count) return;
  float sum = 0;
  for (unsigned i = 0; i < kFilterDim; ++i) {
    for (unsigned j = 0; j < kFilterDim; ++j) sum += constant_filter[i][j] * tile[threadIdx.y + i][threadIdx.x + j];
  }
  out[row * column_count + column] = sum;
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  cudaMemcpyToSymbolAsync(constant_filter, filter, sizeof constant_filter, 0, cudaMemcpyDeviceToDevice);
  const dim3 grid(count_tiles(column_count), count_tiles(row_count));
  convolve<<<grid, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}
