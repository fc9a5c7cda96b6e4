// The block shapes of the comparison sort.
#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/device/comparison_sort/multiway_partition.cuh"

namespace prim::detail {

template <class Item, int BlockThreads, int ItemsPerThread, int MinBlocksPerSm, int MaxFanIn>
struct MergeSortShape {
  static_assert(ItemsPerThread % 2 == 1, "an odd count avoids bank conflicts in a blocked arrangement");
  static constexpr int kBlockThreads = BlockThreads;
  static constexpr int kItemsPerThread = ItemsPerThread;
  static constexpr int kMinBlocksPerSm = MinBlocksPerSm;
  static constexpr int kMaxFanIn = MaxFanIn;  // The maximum number of runs that one pass merges.
  static constexpr int kCapacity = BlockThreads * ItemsPerThread;
  // merge_from_diagonal may load ItemsPerThread items after the tile.
  static constexpr std::size_t kSharedBytes = sizeof(Item) * (kCapacity + ItemsPerThread);
};

// Returns the largest odd number of Items that fit `bytes`, clamped to [min_count, max_count].
template <class Item>
constexpr int get_odd_item_count(std::size_t bytes, int min_count, int max_count) {
  return select_min(select_max((static_cast<int>(bytes / sizeof(Item)) - 1) | 1, min_count), max_count);
}

// For inputs that fit L2. Few items per thread minimize the latency of a block, and a two-way merge needs no separate
// partition kernel.
template <class Item>
struct LowLatencyMergeShape : MergeSortShape<Item, 256, get_odd_item_count<Item>(80, 1, 17), 1, 2> {};

// Many items per thread amortize each thread's merge path search. The tile fits the 64 KiB of shared memory of sm_75.
template <class Item>
struct HighThroughputMergeShape
    : MergeSortShape<Item, (sizeof(Item) <= 80 ? 256 : 128), get_odd_item_count<Item>(188, 3, 47),
                     (sizeof(Item) <= 16 ? 4 : (sizeof(Item) <= 32 ? 3 : 2)), kMaxMergeFanIn> {};

// The size of the items for each multiprocessor above which HighThroughputMergeShape is faster.
inline constexpr std::size_t kMaxLowLatencyBytesPerSm = std::size_t{64} << 10;

}  // namespace prim::detail
