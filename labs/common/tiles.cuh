// The tile indexing and tile loads that the kernels of the tiling lab share.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace problems {

struct MatrixIndex {
  std::size_t row;
  std::size_t column;
};

// A read-only view of a row-major matrix in global memory.
struct MatrixView {
  const float* data;
  std::size_t row_count;
  std::size_t column_count;

  __device__ bool contains(std::size_t row, std::size_t column) const {
    return row < row_count && column < column_count;
  }

  // Returns the element at `row` and `column`, or 0 if that is out of bounds.
  __device__ float load_or_zero(std::size_t row, std::size_t column) const {
    return contains(row, column) ? data[row * column_count + column] : 0;
  }
};

// Returns the number of tiles of `Rows` by `Columns` elements that cover a matrix, including partial tiles.
template <unsigned Rows, unsigned Columns>
unsigned get_tile_count(std::size_t row_count, std::size_t column_count) {
  return static_cast<unsigned>((row_count + Rows - 1) / Rows * ((column_count + Columns - 1) / Columns));
}

// Returns the index of the first element of the calling block's tile. The grid is one-dimensional and numbers the tiles
// in row-major order, because gridDim.y is limited to 65,535, which a tall matrix would exceed.
template <unsigned Rows, unsigned Columns>
__device__ MatrixIndex get_tile_origin(std::size_t column_count) {
  const auto tiles_per_row = static_cast<unsigned>((column_count + Columns - 1) / Columns);
  return {std::size_t{blockIdx.x / tiles_per_row} * Rows, std::size_t{blockIdx.x % tiles_per_row} * Columns};
}

// Copies the elements of `matrix` that start at `origin` to `tile`, with 0 for those that are out of bounds. All
// `ThreadCount` threads of the block must call it. Consecutive threads copy consecutive elements of a row.
template <unsigned ThreadCount, unsigned Rows, unsigned Columns>
__device__ void load_tile(float (&tile)[Rows][Columns], MatrixView matrix, MatrixIndex origin) {
  constexpr unsigned kItemsPerThread = (Rows * Columns + ThreadCount - 1) / ThreadCount;
  const unsigned thread_rank = threadIdx.y * blockDim.x + threadIdx.x;
  __builtin_assume(thread_rank < ThreadCount);  // Removes the comparisons with Rows * Columns that cannot fail.

  // All loads precede the first store, so that they are in flight together.
  float items[kItemsPerThread];
#pragma unroll
  for (unsigned i = 0; i < kItemsPerThread; ++i) {
    const unsigned index = i * ThreadCount + thread_rank;
    if (index >= Rows * Columns) break;
    items[i] = matrix.load_or_zero(origin.row + index / Columns, origin.column + index % Columns);
  }
#pragma unroll
  for (unsigned i = 0; i < kItemsPerThread; ++i) {
    const unsigned index = i * ThreadCount + thread_rank;
    if (index < Rows * Columns) tile[index / Columns][index % Columns] = items[i];
  }
}

}  // namespace problems
