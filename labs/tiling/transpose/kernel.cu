// Thread coarsening: each thread moves 16 elements of a padded tile, so it has 16 independent loads in flight.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"

namespace problems {
namespace {

constexpr unsigned kTileDim = 64;
constexpr unsigned kBlockRows = 4;
constexpr unsigned kItemsPerThread = kTileDim / kBlockRows;

__global__ void transpose(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  __shared__ float tile[kTileDim][kTileDim + 1];
  const MatrixIndex origin = get_tile_origin<kTileDim, kTileDim>(column_count);
  const auto valid_rows = static_cast<unsigned>(min(row_count - origin.row, std::size_t{kTileDim}));
  const auto valid_columns = static_cast<unsigned>(min(column_count - origin.column, std::size_t{kTileDim}));

  std::size_t in_index = (origin.row + threadIdx.y) * column_count + origin.column + threadIdx.x;
  float items[kItemsPerThread];
#pragma unroll
  for (unsigned i = 0; i < kItemsPerThread; ++i, in_index += kBlockRows * column_count) {
    items[i] = threadIdx.y + i * kBlockRows < valid_rows && threadIdx.x < valid_columns ? in[in_index] : 0;
  }
#pragma unroll
  for (unsigned i = 0; i < kItemsPerThread; ++i) tile[threadIdx.y + i * kBlockRows][threadIdx.x] = items[i];
  __syncthreads();

  std::size_t out_index = (origin.column + threadIdx.y) * row_count + origin.row + threadIdx.x;
#pragma unroll
  for (unsigned i = 0; i < kItemsPerThread; ++i, out_index += kBlockRows * row_count) {
    const unsigned column = threadIdx.y + i * kBlockRows;
    if (threadIdx.x < valid_rows && column < valid_columns) out[out_index] = tile[threadIdx.x][column];
  }
}

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const unsigned block_count = get_tile_count<kTileDim, kTileDim>(row_count, column_count);
  transpose<<<block_count, dim3(kTileDim, kBlockRows)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
