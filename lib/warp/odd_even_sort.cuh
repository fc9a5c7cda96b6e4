#pragma once

#include "lib/core/invoke.cuh"
#include "lib/core/pack.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Swaps `left` and `right` if less(right, left).
template <class Item, class Compare = Less>
__device__ void compare_and_exchange(Item& left, Item& right, const Compare& less = {}) {
  const bool is_inverted = less(right, left);
  const Item min_item = is_inverted ? right : left;
  right = is_inverted ? left : right;
  left = min_item;
}

// Runs two phases (one even, one odd) of an odd-even transposition sort across a warp. `items` is in a blocked
// arrangement: lane i holds the ItemsPerThread items from index i * ItemsPerThread. If all inversions are within
// disjoint ranges of at most k items, k phases sort the sequence.
//
// All 32 lanes must call it. It uses no shared memory and no barrier.
template <class Item, int ItemsPerThread>
__device__ void run_odd_even_phases(Pack<Item, ItemsPerThread>& items) {
  static_assert(ItemsPerThread % 2 == 0);
#pragma unroll
  for (int i = 0; i < ItemsPerThread; i += 2) compare_and_exchange(items[i], items[i + 1]);
  Item predecessor = shuffle_up(items[ItemsPerThread - 1], 1);
  Item successor = shuffle_down(items[0], 1);
#pragma unroll
  for (int i = 1; i + 1 < ItemsPerThread; i += 2) compare_and_exchange(items[i], items[i + 1]);
  if (get_lane_index() > 0) compare_and_exchange(predecessor, items[0]);
  if (get_lane_index() < kWarpSize - 1) compare_and_exchange(items[ItemsPerThread - 1], successor);
}

}  // namespace prim::detail
