// One thread per output element, which loads all of its inputs and weights from global memory.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/tiles.cuh"
#include "labs/tiling/convolution/functor.h"

namespace problems {
namespace {

constexpr unsigned kTileRows = 8;
constexpr unsigned kTileColumns = 32;

__global__ void convolve(const float* in, const float* filter, float* out, std::size_t row_count,
                         std::size_t column_count) {
  const MatrixIndex origin = get_tile_origin<kTileRows, kTileColumns>(column_count);
  const std::size_t row = origin.row + threadIdx.y;
  const std::size_t column = origin.column + threadIdx.x;
  if (row >= row_count || column >= column_count) return;
  out[row * column_count + column] = convolve_element(in, filter, row_count, column_count, row, column);
}

void solve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
  const unsigned block_count = get_tile_count<kTileRows, kTileColumns>(row_count, column_count);
  convolve<<<block_count, dim3(kTileColumns, kTileRows)>>>(in, filter, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
