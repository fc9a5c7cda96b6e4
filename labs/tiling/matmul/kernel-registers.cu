// Register blocking: each thread accumulates 8 by 8 elements of `c`, and so uses each value that it loads from shared
// memory 8 times. Its rows and its columns are kBlockDim apart, so adjacent lanes access adjacent columns.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/matmul/register_tile.cuh"

namespace problems {
namespace {

__global__ void __launch_bounds__(kThreadCount, kMinBlocksPerSm)
    multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  __shared__ float a_tile[kBlockTileDim][kTileDepth];
  __shared__ float b_tile[kTileDepth][kBlockTileDim];
  const MatrixIndex origin = get_tile_origin<kBlockTileDim, kBlockTileDim>(n);
  Accumulators sums = {};
  for (std::size_t k_offset = 0; k_offset < k; k_offset += kTileDepth) {
    load_tile<kThreadCount>(a_tile, {a, m, k}, {origin.row, k_offset});
    load_tile<kThreadCount>(b_tile, {b, k, n}, {k_offset, origin.column});
    __syncthreads();
    for (unsigned depth = 0; depth < kTileDepth; ++depth) {
      Fragment a_fragment;
      Fragment b_fragment;
#pragma unroll
      for (unsigned i = 0; i < kThreadTileDim; ++i) {
        a_fragment[i] = a_tile[threadIdx.y + i * kBlockDim][depth];
        b_fragment[i] = b_tile[depth][threadIdx.x + i * kBlockDim];
      }
      add_outer_product(sums, a_fragment, b_fragment);
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned i = 0; i < kThreadTileDim; ++i) {
#pragma unroll
    for (unsigned j = 0; j < kThreadTileDim; ++j) {
      const std::size_t row = origin.row + threadIdx.y + std::size_t{i} * kBlockDim;
      const std::size_t column = origin.column + threadIdx.x + std::size_t{j} * kBlockDim;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<get_tile_count<kBlockTileDim, kBlockTileDim>(m, n), dim3(kBlockDim, kBlockDim)>>>(a, b, c, m, n, k);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
