// One thread per element. A warp loads from one row of `in`, and so stores to one column of `out`.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"

namespace problems {
namespace {

constexpr unsigned kTileDim = 32;

__global__ void transpose(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const MatrixIndex origin = get_tile_origin<kTileDim, kTileDim>(column_count);
  const std::size_t row = origin.row + threadIdx.y;
  const std::size_t column = origin.column + threadIdx.x;
  if (row >= row_count || column >= column_count) return;
  out[column * row_count + row] = in[row * column_count + column];
}

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const unsigned block_count = get_tile_count<kTileDim, kTileDim>(row_count, column_count);
  transpose<<<block_count, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
