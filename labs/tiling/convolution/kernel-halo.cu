// Each block loads its tile and the surrounding halo into shared memory once, and computes from there.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/convolution/constant_filter.cuh"

namespace problems {
namespace {

constexpr unsigned kTileRows = 8;
constexpr unsigned kTileColumns = 32;

__global__ void convolve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  __shared__ float tile[kTileRows + 2 * kFilterRadius][kTileColumns + 2 * kFilterRadius];
  const MatrixIndex origin = get_tile_origin<kTileRows, kTileColumns>(column_count);
  const MatrixIndex halo_origin{origin.row - kFilterRadius, origin.column - kFilterRadius};
  load_tile<kTileRows * kTileColumns>(tile, {in, row_count, column_count}, halo_origin);
  __syncthreads();

  const std::size_t row = origin.row + threadIdx.y;
  const std::size_t column = origin.column + threadIdx.x;
  if (row >= row_count || column >= column_count) return;
  float sum = 0;
  for (unsigned i = 0; i < kFilterDim; ++i) {
    for (unsigned j = 0; j < kFilterDim; ++j) {
      sum += constant_filter[i * kFilterDim + j] * tile[threadIdx.y + i][threadIdx.x + j];
    }
  }
  out[row * column_count + column] = sum;
}

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  set_constant_filter(filter);
  const unsigned block_count = get_tile_count<kTileRows, kTileColumns>(row_count, column_count);
  convolve<<<block_count, dim3(kTileColumns, kTileRows)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
