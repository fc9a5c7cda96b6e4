// The first kernel of the comparison sort. Each thread sorts its items in registers, and the block then merges pairs of
// sorted lists in shared memory until one list remains.
#pragma once

#include <cstddef>

#include "lib/block/merge_path.cuh"
#include "lib/core/launch.cuh"
#include "lib/device/comparison_sort/items.cuh"
#include "lib/warp/thread_sort.cuh"

namespace prim::detail {

// Merges `ranges` of `tile`. The calling thread computes the outputs from index `diagonal`, if there are any, and
// stores them in its slots of a blocked arrangement. All threads must call it. It ends with a barrier.
template <class Shape, class Item, class ItemLess>
__device__ void merge_tile_level(Item* tile, MergeRanges ranges, int diagonal, const ItemLess& less) {
  constexpr int kCount = Shape::kItemsPerThread;
  const bool has_outputs = diagonal < ranges.a_end - ranges.a_begin + ranges.b_end - ranges.b_begin;
  Pack<Item, kCount> items;
  if (has_outputs) items = merge_from_diagonal<kCount>(tile, ranges, diagonal, less);
  __syncthreads();
  if (has_outputs) store_thread_items<1>(tile + get_thread_index() * kCount, items);
  __syncthreads();
}

// Stably sorts a few `items` in shared memory by odd-even transposition, with one thread for each pair. All threads
// must call it. It ends with a barrier, unless `item_count` is 0.
template <class Item, class ItemLess>
__device__ void sort_shared_items(Item* items, int item_count, const ItemLess& less) {
#pragma unroll 1
  for (int phase = 0; phase < item_count; ++phase) {
    const int index = 2 * get_thread_index() + phase % 2;
    if (index + 1 < item_count) compare_and_exchange(items[index], items[index + 1], less);
    __syncthreads();
  }
}

// Loads `item_count` items of `input` into `tile` in a blocked arrangement, such that each thread's items are sorted.
// All threads must call it. It ends with a barrier.
template <class Shape, class Key, class Value, class ItemLess>
__device__ void load_sorted_slots(SortBuffers<Key, Value> input, MergeItem<Key, Value>* tile, int item_count,
                                  const ItemLess& less) {
  using Item = MergeItem<Key, Value>;
  constexpr int kCount = Shape::kItemsPerThread;
  const int first_index = get_warp_striped_index<Shape>();
  const SortBuffers<Key, Value> source = input.add_offset(first_index);
  Pack<Item, kCount> items{};
  visit_item_accessor(input, [&](const auto& accessor) {
#pragma unroll
    for (int row = 0; row < kCount; ++row) {
      if (row * kWarpSize < item_count - first_index)
        items[row] = accessor.load_item(source.add_offset(row * kWarpSize));
    }
  });
  store_thread_items<kWarpSize>(tile + first_index, items);
  __syncthreads();

  if (get_thread_index() < item_count / kCount) {
    Item* const slots = tile + get_thread_index() * kCount;
    items = make_pack<Item, kCount>([&](int i) { return slots[i]; });
    sort_thread_items<kHasValues<Value>>(items, less);
    store_thread_items<1>(slots, items);
  }
  // A sorting network would compare the padding of the thread that has only `tail_size` items.
  const int tail_size = item_count % kCount;
  sort_shared_items(tile + item_count - tail_size, tail_size, less);
  __syncthreads();
}

// Each block sorts Shape::kCapacity of the `n` items of `input` into `output`, which may be `input`.
template <class Shape, class Key, class Value, class Compare>
__global__ void __launch_bounds__(Shape::kBlockThreads, Shape::kMinBlocksPerSm)
    merge_sort_tiles_kernel(SortBuffers<Key, Value> input, SortBuffers<Key, Value> output, std::size_t n,
                            MergeItemLess<Compare> less) {
  auto* const tile = get_dynamic_shared_memory<MergeItem<Key, Value>>();
  const std::size_t offset = std::size_t{blockIdx.x} * Shape::kCapacity;
  const auto item_count = static_cast<int>(select_min(n - offset, std::size_t{Shape::kCapacity}));
  wait_for_prerequisite_grid();
  load_sorted_slots<Shape>(input.add_offset(offset), tile, item_count, less);
#pragma unroll 1
  for (int list_threads = 1; list_threads * Shape::kItemsPerThread < item_count; list_threads *= 2) {
    const int first_thread = get_thread_index() & -(2 * list_threads);
    const auto get_list_offset = [&](int list) {
      return select_min((first_thread + list * list_threads) * Shape::kItemsPerThread, item_count);
    };
    merge_tile_level<Shape>(tile, {get_list_offset(0), get_list_offset(1), get_list_offset(1), get_list_offset(2)},
                            (get_thread_index() - first_thread) * Shape::kItemsPerThread, less);
  }
  store_merge_tile<Shape>(tile, item_count, output, offset);
}

}  // namespace prim::detail
