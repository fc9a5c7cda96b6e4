// Sorting networks over the registers of one thread.
#pragma once

#include "lib/core/pack.cuh"
#include "lib/warp/odd_even_sort.cuh"

namespace prim::detail {

// Runs Batcher's odd-even merge sort from the stage that compares items `Distance` apart while it merges lists of
// `ListSize` items.
template <int ListSize, int Distance, class Item, int Count, class Compare>
__device__ void run_odd_even_merge_stages(Pack<Item, Count>& items, const Compare& less) {
#pragma unroll
  for (int i = 0; i + Distance < Count; ++i) {
    const bool is_same_merge = i / (2 * ListSize) == (i + Distance) / (2 * ListSize);
    if (is_same_merge && ((i & Distance) == 0) == (Distance == ListSize)) {
      compare_and_exchange(items[i], items[i + Distance], less);
    }
  }
  if constexpr (Distance > 1) {
    run_odd_even_merge_stages<ListSize, Distance / 2>(items, less);
  } else if constexpr (2 * ListSize < Count) {
    run_odd_even_merge_stages<2 * ListSize, 2 * ListSize>(items, less);
  }
}

// Sorts the calling thread's `items` by `less`. A stable sort is an odd-even transposition sort, which needs
// O(Count^2) comparisons instead of O(Count log^2 Count).
template <bool IsStable, class Item, int Count, class Compare>
__device__ void sort_thread_items(Pack<Item, Count>& items, const Compare& less) {
  if constexpr (IsStable) {
#pragma unroll 1
    for (int phase = 0; phase < Count; phase += 2) {
#pragma unroll
      for (int i = 0; i + 1 < Count; i += 2) compare_and_exchange(items[i], items[i + 1], less);
#pragma unroll
      for (int i = 1; i + 1 < Count; i += 2) compare_and_exchange(items[i], items[i + 1], less);
    }
  } else {
    run_odd_even_merge_stages<1, 1>(items, less);
  }
}

}  // namespace prim::detail
