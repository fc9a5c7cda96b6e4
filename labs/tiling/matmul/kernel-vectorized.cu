// Register blocking with 128-bit accesses to global and shared memory, which take a quarter of the instructions.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/matmul/vectorized_tile.cuh"

namespace problems {
namespace {

template <bool IsAligned>
__global__ void __launch_bounds__(kThreadCount, kMinBlocksPerSm)
    multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  __shared__ SharedTiles tiles;
  const MatrixIndex origin = get_tile_origin<kBlockTileDim, kBlockTileDim>(n);
  TileLoader<IsAligned> loader({a, m, k}, {b, k, n}, origin);
  Accumulators sums = {};
  for (unsigned step = 0; step < get_step_count(k); ++step) {
    store_vectors(tiles, loader.load_next());
    __syncthreads();
    multiply_tiles(sums, tiles);
    __syncthreads();
  }
  store_sums<IsAligned>(sums, c, m, n, origin);
}

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  const auto kernel = are_rows_aligned(a, b, c, n, k) ? multiply<true> : multiply<false>;
  kernel<<<get_tile_count<kBlockTileDim, kBlockTileDim>(m, n), kThreadCount>>>(a, b, c, m, n, k);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
