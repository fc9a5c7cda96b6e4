// The kernel of the variants kernel-shared and kernel-padded, which differ only in `Padding`.
#pragma once

#include <cstddef>

#include "labs/common/tiles.cuh"

namespace problems {

inline constexpr unsigned kTileDim = 32;

// Each block of kTileDim by kTileDim threads transposes one tile. Each row of `tile` ends in `Padding` unused elements.
template <unsigned Padding>
__global__ void transpose_tile(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  __shared__ float tile[kTileDim][kTileDim + Padding];
  const MatrixIndex origin = get_tile_origin<kTileDim, kTileDim>(column_count);

  std::size_t row = origin.row + threadIdx.y;
  std::size_t column = origin.column + threadIdx.x;
  if (row < row_count && column < column_count) tile[threadIdx.y][threadIdx.x] = in[row * column_count + column];
  __syncthreads();

  // threadIdx.x now selects the row of `in`, which is the column of `out`.
  row = origin.row + threadIdx.x;
  column = origin.column + threadIdx.y;
  if (row < row_count && column < column_count) out[column * row_count + row] = tile[threadIdx.x][threadIdx.y];
}

}  // namespace problems
