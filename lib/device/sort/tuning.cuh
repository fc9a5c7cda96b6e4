// The sort's tuning policies, measured on an H100. They affect performance only, never results.
#pragma once

#include <bit>
#include <climits>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "lib/block/block_sort.cuh"
#include "lib/device/sort/buffers.cuh"
#include "lib/device/sort/splitters.cuh"
#include "lib/device/tuning.cuh"

namespace prim::detail {

// In every BlockSortPolicy, items_per_thread is twice an odd number, so that each lane loads its consecutive keys from
// shared memory without bank conflicts.
using SmallTileSortShape =
    BlockSortShape<BlockSortPolicy{.block_threads = 512, .items_per_thread = 10, .min_blocks_per_sm = 2}>;

// The largest value type that the merge sort and the bucket sort stage in shared memory.
inline constexpr std::size_t kMaxStagedValueBytes = 8;

inline constexpr int kMergeBlockThreads = 256;
// The maximum number of tiles in a merge sort. The merge's work is quadratic in the tile count, so this limit is the
// number of binary searches that one thread can interleave.
inline constexpr int kMaxMergeTiles = 8;

struct SmallBucketPolicy {
  static constexpr int kLevelCount = 1;
  using PartitionPassShape = TileShape<TilePolicy{.block_threads = 512, .rows_per_thread = 8, .min_blocks_per_sm = 2}>;
  using FinalPassShape = SmallTileSortShape;
  static constexpr std::size_t kMaxKeyCount = INT_MAX;
};

// The bucket sort policy for large inputs. The items per thread are close to the register limit, because larger tiles
// and work items give longer runs.
template <class Bits, class Value, std::size_t ItemBytes = sizeof(Bits) + (kHasValues<Value> ? sizeof(Value) : 0)>
struct LargeBucketPolicy {
  static constexpr int kLevelCount = 2;
  static constexpr int kPartitionRows = ItemBytes == 4 ? 32 : ItemBytes <= 8 ? 16 : ItemBytes <= 12 ? 12 : 8;
  using PartitionPassShape =
      TileShape<TilePolicy{.block_threads = 512, .rows_per_thread = kPartitionRows, .min_blocks_per_sm = 2}>;
  using FinalPassShape = std::conditional_t<
      ItemBytes == 4,
      BlockSortShape<BlockSortPolicy{.block_threads = 256,
                                     .items_per_thread = 26,
                                     .min_blocks_per_sm = 4,
                                     .bins_per_thread = 14,
                                     .halo_items = 12}>,
      BlockSortShape<BlockSortPolicy{
          .block_threads = 256, .items_per_thread = (ItemBytes <= 8 ? 18 : 14), .min_blocks_per_sm = 3}>>;
  // Above kMaxKeyCount, the radix sort is faster for skewed pairs with 4-byte keys, which need only four passes.
  static constexpr std::size_t kMaxKeyCount = sizeof(Bits) == 4 && kHasValues<Value> ? 1'200'000'000 : INT_MAX;

  static unsigned estimate_work_item_count(unsigned n) { return n / FinalPassShape::kCapacity * 13 / 10 + 128; }
  static bool has_short_runs(unsigned segment_count) { return PartitionPassShape::kTileItems / segment_count < 24; }
};

// The bucket sort policy for at most kMaxKeyCount keys, for which LargeBucketPolicy gives too few tiles to occupy all
// SMs.
template <class Bits, class Value, class BasePolicy = LargeBucketPolicy<Bits, Value>>
struct MediumBucketPolicy : BasePolicy {
  static constexpr int kPartitionRows = select_min(BasePolicy::kPartitionRows, 16);
  using PartitionPassShape =
      TileShape<TilePolicy{.block_threads = 512, .rows_per_thread = kPartitionRows, .min_blocks_per_sm = 2}>;
  static constexpr std::size_t kMaxKeyCount = 3'200'000;
};

// Returns the number of first-level buckets that gives both levels runs of about the same length, for `n` keys and
// final work items of `capacity` keys.
inline unsigned compute_target_segment_count(unsigned n, unsigned capacity) {
  return static_cast<unsigned>(1.18 * std::sqrt(n / capacity)) + 1;
}

// Returns the number of keys per sample for bins of `bin_capacity` keys. A denser sample causes fewer overflow buckets,
// which matters most for small `n`. For large `n`, the cost of the sample's random reads matters more.
inline unsigned compute_sample_spacing(unsigned n, unsigned bin_capacity) {
  return bin_capacity / (n > 1U << 26 ? 16 : 32);
}

// Returns the number of cells in each SplitterTable of a sort of `n` keys. More cells shorten the search, but need more
// scratch memory, above all in the second level, which has one table per segment.
inline unsigned compute_cell_count(unsigned n, bool is_second_level) {
  return select_min(std::bit_ceil(n / (is_second_level ? 2048 : 64) + 8), unsigned{kMaxCellCount});
}

inline constexpr unsigned kSplittersPerBinCapacity = 8;
inline constexpr int kSearchBatchSize = 4;
inline constexpr unsigned kStripeCount = 8;
inline constexpr int kPlanTilesPerThread = 8;
inline constexpr unsigned kMinPlanBlocks = 64;
inline constexpr unsigned kMaxGridStrideBlocks = 512;
inline constexpr unsigned kWorkItemsPerOverflowBlock = 32;
using OverflowSortShape = TileShape<TilePolicy{.block_threads = 512, .rows_per_thread = 8}>;

using CountingSortShape = TileShape<TilePolicy{.block_threads = 256, .rows_per_thread = 4, .vector_width = 16}>;

// A radix pass must fit in 64 KiB of shared memory, which every supported GPU provides.
template <class Bits, class Value,
          int PairRows = select_min(44 / (kWordCount<Bits> + kWordCount<Value>), 128 / int{sizeof(Value)}),
          int KeyRows = compute_rows_per_thread<Bits>(36, 1, 32)>
using RadixPassShape =
    std::conditional_t<kHasValues<Value>,
                       TileShape<TilePolicy{.block_threads = 384, .rows_per_thread = PairRows, .min_blocks_per_sm = 2}>,
                       TileShape<TilePolicy{.block_threads = 256, .rows_per_thread = KeyRows, .min_blocks_per_sm = 3}>>;

template <class Bits, int VectorWidth, int RowsPerThread = compute_rows_per_thread<Bits>(16, VectorWidth, 4)>
using HistogramShape =
    TileShape<TilePolicy{.block_threads = 512, .rows_per_thread = RowsPerThread, .vector_width = VectorWidth}>;
inline constexpr std::size_t kMaxHistogramBlocks = 1024;

}  // namespace prim::detail
