// With 33 elements per row, the 32 elements of a column of the tile are in 32 different banks.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/transpose/shared_tile.cuh"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const unsigned block_count = get_tile_count<kTileDim, kTileDim>(row_count, column_count);
  transpose_tile<1><<<block_count, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
