// Each block stages tiles of `a` and `b` in shared memory, where 32 threads read each element.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"

namespace problems {
namespace {

constexpr unsigned kTileDim = 32;

__global__ void multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  __shared__ float a_tile[kTileDim][kTileDim];
  __shared__ float b_tile[kTileDim][kTileDim];
  const MatrixIndex origin = get_tile_origin<kTileDim, kTileDim>(n);
  float sum = 0;
  for (std::size_t k_offset = 0; k_offset < k; k_offset += kTileDim) {
    load_tile<kTileDim * kTileDim>(a_tile, {a, m, k}, {origin.row, k_offset});
    load_tile<kTileDim * kTileDim>(b_tile, {b, k, n}, {k_offset, origin.column});
    __syncthreads();  // The tiles are complete.
    for (unsigned i = 0; i < kTileDim; ++i) sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
    __syncthreads();  // The tiles may be overwritten.
  }
  const std::size_t row = origin.row + threadIdx.y;
  const std::size_t column = origin.column + threadIdx.x;
  if (row < m && column < n) c[row * n + column] = sum;
}

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<get_tile_count<kTileDim, kTileDim>(m, n), dim3(kTileDim, kTileDim)>>>(a, b, c, m, n, k);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
