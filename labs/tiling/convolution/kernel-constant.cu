// All lanes of a warp read the same weight, which constant memory broadcasts without a global memory request.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/convolution/constant_filter.cuh"

namespace problems {
namespace {

constexpr unsigned kTileRows = 8;
constexpr unsigned kTileColumns = 32;

__global__ void convolve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const MatrixIndex origin = get_tile_origin<kTileRows, kTileColumns>(column_count);
  const std::size_t row = origin.row + threadIdx.y;
  const std::size_t column = origin.column + threadIdx.x;
  if (row >= row_count || column >= column_count) return;
  out[row * column_count + column] = convolve_element(in, constant_filter, row_count, column_count, row, column);
}

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  set_constant_filter(filter);
  const unsigned block_count = get_tile_count<kTileRows, kTileColumns>(row_count, column_count);
  convolve<<<block_count, dim3(kTileColumns, kTileRows)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
