// The tuning policies of all primitives except the sort, measured on an H100. They affect only performance and
// floating-point rounding.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include "lib/core/arithmetic.cuh"
#include "lib/core/device_properties.h"
#include "lib/core/views.cuh"
#include "lib/core/words.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// Returns the number of rows of `vector_width` values of T that fit in `register_count` 32-bit registers, clamped to
// [1, max_rows].
template <class T>
constexpr int compute_rows_per_thread(int register_count, int vector_width, int max_rows) {
  return select_max(select_min(register_count / (kWordCount<T> * vector_width), max_rows), 1);
}

template <class T, int Width>
using TransformShape = TileShape<TilePolicy{.block_threads = (Width == 1 ? 256 : 128),
                                            .rows_per_thread = compute_rows_per_thread<T>(8, Width, 4),
                                            .vector_width = Width}>;

// One thread per element is fastest for inputs that are too small to saturate memory bandwidth. The size threshold is
// higher if a vectorized access would load only two elements.
inline constexpr int kScalarCopyThreads = 256;
template <View In>
inline constexpr std::size_t kMaxScalarCopySize = In::kAccessWidth == 2 && In::kStoredBytes >= 8 ? 1'500'000 : 1 << 18;

// A reduction's tiles are one warp wide, so that its loop needs no barrier. Each row costs five shuffle rounds, so a
// pack spans two vectorized accesses, or four if T is a multi-word structure.
template <class T, int AccessWidth>
constexpr TilePolicy make_reduce_policy() {
  if (AccessWidth == 1) {
    return {.block_threads = 512,
            .rows_per_thread = compute_rows_per_thread<T>(16, 1, 4),
            .min_blocks_per_sm = 2,
            .has_tile_per_warp = true};
  }
  if (kWordCount<T> == 1 || std::is_arithmetic_v<T>) {
    return {.block_threads = 512,
            .rows_per_thread = 2,
            .vector_width = select_min(2 * AccessWidth, 16),
            .min_blocks_per_sm = AccessWidth < 8 ? 3 : 2,
            .has_tile_per_warp = true};
  }
  return {.block_threads = 256,
          .rows_per_thread = 1,
          .vector_width = select_min(4 * AccessWidth, 16),
          .min_blocks_per_sm = 4,
          .has_tile_per_warp = true};
}
template <class T, int AccessWidth>
using ReduceShape = TileShape<make_reduce_policy<T, AccessWidth>()>;

// Aligned elements of 1 or 2 bytes need wider packs to keep enough bytes in flight.
template <int AccessWidth>
using WidePackReduceShape = TileShape<TilePolicy{.block_threads = 256,
                                                 .rows_per_thread = 1,
                                                 .vector_width = 4 * AccessWidth,
                                                 .min_blocks_per_sm = 6,
                                                 .has_tile_per_warp = true}>;

// The maximum thread count of the single block that reduces a small input, or the block aggregates of a large input.
inline constexpr int kSingleBlockReduceThreads = 1024;
template <class T>
inline constexpr int kSingleBlockReduceItemsPerThread = compute_rows_per_thread<T>(16, 1, 4);
template <class T>
inline constexpr std::size_t kMaxSingleBlockReduceSize =
    std::size_t{kSingleBlockReduceThreads} * kSingleBlockReduceItemsPerThread<T>;

// A small scan is latency-bound, not bandwidth-bound. Instruction fetch is much of that latency, so packs are narrow.
template <class T, int Width, bool UsesFewRegisters = kWordCount<T> * Width <= 16 && kWordCount<T> <= 4>
using SmallScanShape = TileShape<TilePolicy{.block_threads = (UsesFewRegisters ? 512 : 256),
                                            .rows_per_thread = (UsesFewRegisters && sizeof(T) >= 4 ? 2 : 1),
                                            .vector_width = select_min(Width, 8)}>;
inline constexpr std::size_t kMaxSmallScanTilesPerSm = 2;

// Returns the tile policy of a large scan. A thread holds up to 32 registers of values, loaded from up to 192 bytes of
// memory. Vectorized 4-byte values use larger blocks, which are faster for them.
template <class T, int Width, std::size_t StoredBytes>
constexpr TilePolicy make_scan_policy() {
  const int row_count =
      compute_rows_per_thread<T>(32, Width, static_cast<int>(192 / select_max(StoredBytes * Width, std::size_t{24})));
  if (sizeof(T) == 4 && Width == 4) {
    return {.block_threads = 512,
            .rows_per_thread = select_min(row_count, 6),
            .vector_width = Width,
            .min_blocks_per_sm = 2};
  }
  const int multi_word_blocks_per_sm = kWordCount<T> <= 4 ? 3 : 1;
  return {.block_threads = 256,
          .rows_per_thread = row_count,
          .vector_width = Width,
          .min_blocks_per_sm = kWordCount<T> == 1 ? 4 : multi_word_blocks_per_sm};
}
template <class T, int Width, std::size_t StoredBytes>
using ScanShape = TileShape<make_scan_policy<T, Width, StoredBytes>()>;
inline constexpr std::size_t kMinScanTileItems = 256;

// Returns the number of tiles by which a scan's prefetch blocks run ahead, for `n` elements of `stored_bytes` each. It
// is 0, which disables prefetching, if L2 cannot hold three quarters of the tiles in flight or if `n` is too small.
template <class Shape>
std::size_t compute_prefetch_distance(std::size_t n, std::size_t stored_bytes, bool is_aligned,
                                      const DeviceProperties& device) {
  const std::size_t tiles_in_flight = device.sm_count * Shape::kMinBlocksPerSm / 2;
  const std::size_t tile_bytes = Shape::kTileItems * select_max(stored_bytes, std::size_t{1});
  const std::size_t distance = select_min(device.l2_bytes / (is_aligned ? 5 : 7) / tile_bytes, 4 * tiles_in_flight);
  return 4 * distance >= 3 * tiles_in_flight && Shape::get_tile_count(n) >= 4 * distance ? distance : 0;
}

// get_gather_working_set_limit and get_scatter_working_set_limit return the largest working set, in bytes, for which
// the primitive uses the direct path on `device`.
inline std::size_t get_gather_working_set_limit(std::size_t cell_bytes, const DeviceProperties& device) {
  return device.l2_bytes * 9 / 40 * cell_bytes;
}
inline std::size_t get_scatter_working_set_limit(std::size_t entry_bytes, const DeviceProperties& device) {
  return device.l2_bytes / 16 * entry_bytes;
}
// The partitioned path requires indices that fit in 31 bits.
inline constexpr std::size_t kMaxPartitionedSize = std::size_t{1} << 31;

using SampleShape = TileShape<TilePolicy{.block_threads = 1024, .rows_per_thread = 4}>;

// Scheduling a block costs about 1 ns even if its path is not selected. All paths therefore use large blocks or
// grid-stride loops.
template <class T>
using DirectShape = TileShape<TilePolicy{
    .block_threads = 1024, .rows_per_thread = compute_rows_per_thread<T>(8, 1, 8), .min_blocks_per_sm = 2}>;

// Returns the grid size for a grid-stride loop over `tile_count` tiles: a whole number of waves in which each block has
// at least `tiles_per_block` tiles, but at least one wave if there are enough tiles.
template <class Shape>
std::size_t compute_grid_stride_blocks(std::size_t tile_count, std::size_t tiles_per_block,
                                       const DeviceProperties& device) {
  const std::size_t wave_blocks = Shape::kMinBlocksPerSm * device.sm_count;
  return select_max(tile_count / tiles_per_block / wave_blocks * wave_blocks, select_min(tile_count, wave_blocks));
}
inline constexpr std::size_t kGatherTilesPerBlock = 4;
inline constexpr std::size_t kScatterTilesPerBlock = 16;

// The tile shape of the partitioned gather: 64 KiB of cells. With 128 windows, a run has 128 indices on average.
template <class Cell, int Width>
using GatherShape = TileShape<TilePolicy{.block_threads = 512,
                                         .rows_per_thread = 128 / int{sizeof(Cell)} / Width,
                                         .vector_width = Width,
                                         .min_blocks_per_sm = 2}>;

// Returns log2 of the window size that divides `n` elements into more than 64 windows of at most a third of L2 each.
inline int compute_gather_window_bits(std::size_t n, std::size_t element_bytes, const DeviceProperties& device) {
  return select_min(static_cast<int>(std::bit_width(n - 1)) - 7,
                    static_cast<int>(std::bit_width(device.l2_bytes / 3 / element_bytes)) - 1);
}

// Returns whether the strided path is faster than the direct path for a map with this `row_pitch` and `stride`. With a
// short row pitch, the direct path reuses each sector from L1, and is faster unless the stride causes L1 set conflicts.
__device__ inline bool is_row_pitch_profitable(unsigned row_pitch, std::size_t stride) {
  return row_pitch >= 256 || (row_pitch % 32 == 0 && stride % 32 == 0);
}

// Returns the minimum stride at which the partitioned path is faster for a map of `n` entries. Below it, a tile of the
// map spans fewer than about four windows, so a few warps fetch all of its elements.
__device__ inline unsigned get_min_partitioned_stride(unsigned n) { return select_max(n >> 19, 256U); }

// The maximum row pitch to search for: approximately the number of accesses after which L2 evicts a sector.
inline constexpr unsigned kMaxSearchedRowPitch = 1 << 19;
inline constexpr int kStridedGatherThreads = 128;
template <class Cell>
inline constexpr int kStridedGatherBlocksPerSm = sizeof(Cell) == 4 ? 6 : 5;

inline constexpr int kFetchThreads = 1024;
inline constexpr unsigned kFetchRunsPerBlock = 64;
inline constexpr int kFetchLoadsInFlight = 5;

// The tile shape of the scatter's partition passes: 32 KiB of entries.
template <class Entry, int Width, int ItemsPerThread = 64 / static_cast<int>(sizeof(Entry))>
using PartitionShape = TileShape<TilePolicy{.block_threads = 512,
                                            .rows_per_thread = ItemsPerThread / select_min(Width, ItemsPerThread),
                                            .vector_width = select_min(Width, ItemsPerThread),
                                            .min_blocks_per_sm = 3}>;

// The tile shape for assembling the scatter's output. Each tile is one output window of at most 64 KiB.
template <class T, int Width>
using AssembleShape = TileShape<TilePolicy{.block_threads = 512,
                                           .rows_per_thread = (sizeof(T) <= 4 ? 32 : 16) / Width,
                                           .vector_width = Width,
                                           .min_blocks_per_sm = 2}>;
inline constexpr int kAssembleLoadsInFlight = 8;

// A compaction stages a tile in static shared memory, which is limited to 48 KiB per block. A view that widens its
// elements may therefore need packs that are narrower than AccessWidth.
template <class T, int AccessWidth, int BlockThreads, int WordsPerThread,
          int Width =
              static_cast<int>(std::bit_floor(unsigned{compute_rows_per_thread<T>(WordsPerThread, 1, AccessWidth)}))>
using StagedShape = TileShape<TilePolicy{.block_threads = BlockThreads,
                                         .rows_per_thread = compute_rows_per_thread<T>(WordsPerThread, Width, 16),
                                         .vector_width = Width,
                                         .min_blocks_per_sm = 1024 / BlockThreads}>;

template <class T, int Width>
using CompactShape = StagedShape<T, Width, 256, 44>;

// Returns the number of tiles by which a compaction's prefetches run ahead.
template <class Shape, class T>
std::size_t compute_compact_prefetch_distance(const DeviceProperties& device) {
  return device.l2_bytes / 8 / (sizeof(T) * Shape::kTileItems);
}

template <class T, int Width>
using SmallCompactShape = StagedShape<T, Width, 512, 16>;
inline constexpr std::size_t kMaxSmallCompactSize = 3'200'000;

}  // namespace prim::detail
