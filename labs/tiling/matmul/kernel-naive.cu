// One thread per element of `c`. The lanes of a warp compute one column, so they load from 32 rows of `a`.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/matmul/functor.h"

namespace problems {
namespace {

constexpr unsigned kTileDim = 32;

__global__ void multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  const MatrixIndex origin = get_tile_origin<kTileDim, kTileDim>(n);
  const std::size_t row = origin.row + threadIdx.x;
  const std::size_t column = origin.column + threadIdx.y;
  if (row < m && column < n) c[row * n + column] = compute_dot_product(a, b, n, k, row, column);
}

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<get_tile_count<kTileDim, kTileDim>(m, n), dim3(kTileDim, kTileDim)>>>(a, b, c, m, n, k);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
