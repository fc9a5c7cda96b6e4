// The items of a BlockSort in shared memory, and the odd-even transposition sort that orders them within their bins.
#pragma once

#include <cstdint>
#include <type_traits>

#include "lib/core/radix_key.cuh"
#include "lib/warp/odd_even_sort.cuh"

namespace prim::detail {

// `Shape` is a BlockSortShape. If IsStable, each key has a source index, which orders equal keys. An instance must be
// in shared memory.
template <class Shape, class EncodedKey, bool IsStable>
class BlockOddEvenSort {
 public:
  static constexpr int kMaxPhases = 32;  // For more phases in all warps, a radix sort is faster.

  [[nodiscard]] __device__ EncodedKey& get_key(int rank) { return keys_[kHaloItems + rank]; }
  [[nodiscard]] __device__ std::uint16_t& get_source_index(int rank) { return source_indices_[kHaloItems + rank]; }

  __device__ void store_item(int rank, EncodedKey key, int source_index) {
    get_key(rank) = key;
    if constexpr (IsStable) get_source_index(rank) = static_cast<std::uint16_t>(source_index);
  }

  // Runs up to `phase_count` phases on the first `item_count` items, for which that number must be sufficient. All
  // threads must call it after their calls of store_item. It ends with a barrier.
  //
  // `tests_order` is for large bins that probably hold copies of one key, and requires !IsStable. Each round of phases
  // is then limited to the warps that find an inversion. If the inversions do not halve in each round, the function
  // returns false and leaves the items unsorted.
  __device__ bool try_sort_bins(int item_count, int phase_count, bool tests_order) {
    // The warps read past both ends of the tile, so minimum sentinels are stored before it and maximum sentinels after
    // it. A compare-exchange never moves a sentinel into the tile.
    if (get_thread_index() < kHaloItems) store_item(get_thread_index() - kHaloItems, 0, 0);
    const int padded_size = round_up(item_count, kInteriorItemsPerWarp) + kHaloItems;
#pragma unroll 1
    for (int rank = item_count + get_thread_index(); rank < padded_size; rank += Shape::kBlockThreads) {
      store_item(rank, kMaxEncodedKey<EncodedKey>, Shape::kTileItems);
    }
    __syncthreads();
    int max_unsorted_threads = 2 * Shape::kBlockThreads;
#pragma unroll 1
    for (int remaining_phases = phase_count; remaining_phases > 0; remaining_phases -= kHaloItems) {
      bool is_warp_active = get_warp_index() * kInteriorItemsPerWarp < item_count;
      if (!IsStable && tests_order) [[unlikely]] {
        const bool is_unsorted = is_warp_active && has_inversion();
        const int unsorted_threads = __syncthreads_count(is_unsorted);
        if (unsorted_threads == 0) break;
        if (unsorted_threads > max_unsorted_threads && remaining_phases > kMaxPhases) return false;
        max_unsorted_threads /= 2;
        is_warp_active = is_unsorted;
      }
      exchange_adjacent_items(__any_sync(kFullWarpMask, is_warp_active) != 0, select_min(remaining_phases, kHaloItems));
    }
    return true;
  }

 private:
  static constexpr int kRowsPerThread = Shape::kRowsPerThread;
  static constexpr int kHaloItems = Shape::kHaloItems;
  static constexpr int kInteriorItemsPerWarp = Shape::kInteriorItemsPerWarp;
  static constexpr int kStorageItems = kHaloItems + Shape::kTileItems;
  static_assert(kRowsPerThread >= kHaloItems);

  struct IndexedKey {
    EncodedKey key;
    EncodedKey source_index;  // As wide as the key, because the compiler copies padding byte by byte.

    __device__ bool operator<(const IndexedKey& other) const {
      return precedes_in_stable_order(key, static_cast<unsigned>(source_index), other.key,
                                      static_cast<unsigned>(other.source_index));
    }
  };

  // Returns the rank of the calling thread's first item in the odd-even phases.
  __device__ static int get_blocked_offset() {
    return get_warp_index() * kInteriorItemsPerWarp - kHaloItems + get_lane_index() * kRowsPerThread;
  }

  // Returns whether one of the calling thread's keys is less than its predecessor in the warp's range. All 32 lanes
  // must call it.
  __device__ bool has_inversion() {
    const auto keys = load_pack<kRowsPerThread, CacheHint::kDefault>(&get_key(get_blocked_offset()));
    const EncodedKey predecessor = shuffle_up(keys[kRowsPerThread - 1], 1);
    bool is_inverted = get_lane_index() > 0 && keys[0] < predecessor;
#pragma unroll
    for (int i = 1; i < kRowsPerThread; ++i) is_inverted |= keys[i] < keys[i - 1];
    return is_inverted;
  }

  // Runs `phase_count` odd-even phases, at most kHaloItems, in registers. It ends with a barrier.
  __device__ void exchange_adjacent_items(bool is_warp_active, int phase_count) {
    const int thread_offset = get_blocked_offset();
    Pack<std::conditional_t<IsStable, IndexedKey, EncodedKey>, kRowsPerThread> items;
    if (is_warp_active) {
      const auto keys = load_pack<kRowsPerThread, CacheHint::kDefault>(&get_key(thread_offset));
      if constexpr (IsStable) {
        const auto source_indices = load_pack<kRowsPerThread, CacheHint::kDefault>(&get_source_index(thread_offset));
        items = make_pack<IndexedKey, kRowsPerThread>([&](int i) { return IndexedKey{keys[i], source_indices[i]}; });
      } else {
        items = keys;
      }
#pragma unroll 1
      for (int phase = 0; phase < phase_count; phase += 2) run_odd_even_phases(items);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kRowsPerThread; i += 2) {
      const bool is_halo = (get_lane_index() == 0 && i < kHaloItems) ||
                           (get_lane_index() == kWarpSize - 1 && i >= kRowsPerThread - kHaloItems);
      if (is_warp_active && !is_halo) store_item_pair(thread_offset + i, items[i], items[i + 1]);
    }
    __syncthreads();
  }

  __device__ void store_item_pair(int rank, EncodedKey left, EncodedKey right) {
    store_pack<CacheHint::kDefault>(&get_key(rank), Pack<EncodedKey, 2>{left, right});
  }

  __device__ void store_item_pair(int rank, const IndexedKey& left, const IndexedKey& right) {
    store_item_pair(rank, left.key, right.key);
    store_pack<CacheHint::kDefault>(&get_source_index(rank), make_pack<std::uint16_t, 2>([&](int i) {
      return (i == 0 ? left : right).source_index;
    }));
  }

  SharedArray<EncodedKey, kStorageItems> keys_;
  SharedArray<std::uint16_t, IsStable ? kStorageItems : 1> source_indices_;
};

}  // namespace prim::detail
