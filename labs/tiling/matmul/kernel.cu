// Double buffering: the loads of the next tiles are in flight while the block multiplies the current ones. They are
// stored to a second buffer, so one barrier per iteration suffices.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/matmul/vectorized_tile.cuh"

namespace problems {
namespace {

template <bool IsAligned>
__global__ void __launch_bounds__(kThreadCount, kMinBlocksPerSm)
    multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  __shared__ SharedTiles buffers[2];
  const MatrixIndex origin = get_tile_origin<kBlockTileDim, kBlockTileDim>(n);
  TileLoader<IsAligned> loader({a, m, k}, {b, k, n}, origin);
  Accumulators sums = {};
  TileVectors vectors = loader.load_next();
  for (unsigned step = 0; step < get_step_count(k); ++step) {
    SharedTiles& tiles = buffers[step % 2];
    store_vectors(tiles, vectors);
    vectors = loader.load_next();  // Not used before the next iteration.
    __syncthreads();
    multiply_tiles(sums, tiles);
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
