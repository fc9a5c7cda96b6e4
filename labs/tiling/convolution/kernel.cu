// Register blocking: each thread computes 8 outputs of one column. It loads each input that they need from shared
// memory once, and adds it to every output whose filter covers it.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/convolution/constant_filter.cuh"

namespace problems {
namespace {

constexpr unsigned kBlockRows = 8;
constexpr unsigned kRowsPerThread = 8;
constexpr unsigned kTileRows = kBlockRows * kRowsPerThread;
constexpr unsigned kTileColumns = 32;

using InputTile = float[kTileRows + 2 * kFilterRadius][kTileColumns + 2 * kFilterRadius];

// Adds to `sums` the outputs in column threadIdx.x of the tile, from `first_row` down.
__device__ void convolve_column(float (&sums)[kRowsPerThread], const InputTile& tile, unsigned first_row) {
#pragma unroll
  for (unsigned j = 0; j < kFilterDim; ++j) {
    float inputs[kRowsPerThread + 2 * kFilterRadius];
#pragma unroll
    for (unsigned r = 0; r < kRowsPerThread + 2 * kFilterRadius; ++r) inputs[r] = tile[first_row + r][threadIdx.x + j];
#pragma unroll
    for (unsigned r = 0; r < kRowsPerThread; ++r) {
#pragma unroll
      for (unsigned i = 0; i < kFilterDim; ++i) sums[r] += constant_filter[i * kFilterDim + j] * inputs[r + i];
    }
  }
}

__global__ void convolve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  __shared__ InputTile tile;
  const MatrixIndex origin = get_tile_origin<kTileRows, kTileColumns>(column_count);
  const MatrixIndex halo_origin{origin.row - kFilterRadius, origin.column - kFilterRadius};
  load_tile<kBlockRows * kTileColumns>(tile, {in, row_count, column_count}, halo_origin);
  __syncthreads();

  const unsigned first_row = threadIdx.y * kRowsPerThread;
  float sums[kRowsPerThread] = {};
  convolve_column(sums, tile, first_row);

  const std::size_t column = origin.column + threadIdx.x;
#pragma unroll
  for (unsigned r = 0; r < kRowsPerThread; ++r) {
    const std::size_t row = origin.row + first_row + r;
    if (row < row_count && column < column_count) out[row * column_count + column] = sums[r];
  }
}

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  set_constant_filter(filter);
  const unsigned block_count = get_tile_count<kTileRows, kTileColumns>(row_count, column_count);
  convolve<<<block_count, dim3(kTileColumns, kBlockRows)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
