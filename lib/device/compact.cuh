// Device-wide stream compaction and stable partition. Each warp stages its elements in shared memory, obtains its
// output offset by decoupled look-back, and writes the elements with coalesced stores. A compaction is a partition that
// discards the rejected elements.
#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/block/look_back.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/tuning.cuh"
#include "lib/warp/reduce_scan.cuh"
#include "lib/warp/tile.cuh"

namespace prim {
namespace detail {

// Returns the warp-wide prefix sum of `selection_flags`, each of which is 0 or 1. All 32 lanes must call it.
template <int Width>
__device__ ScanResult<int> scan_selection_flags(const Pack<int, Width>& selection_flags) {
  if constexpr (Width == 1) {
    const unsigned selection_mask = __ballot_sync(kFullWarpMask, selection_flags[0]);
    return {{__popc(selection_mask & get_lower_lanes_mask()), true}, __popc(selection_mask)};
  } else {
    return warp_scan(sum_items(selection_flags), Plus{});
  }
}

// A selector decides which elements of a tile are selected. All 32 lanes call make_row_test(tile, in, items) with their
// `items` of `tile` of `in`, and then call its result with each row, which returns a 0 or 1 flag for each element.
template <class Predicate>
struct PredicateSelector {
  Predicate predicate;

  template <class Tile, View In, class Items>
  __device__ auto make_row_test(const Tile& tile, const In& /*in*/, const Items& items) const {
    return [&](int row) {
      return make_pack<int, Tile::kVectorWidth>(
          [&](int item) { return tile.is_valid(row, item) && detail::invoke_on_element(predicate, items[row][item]); });
    };
  }
};

// Copies the calling warp's elements of `tile` of `in` that `selector` selects to the front of `warp_items`, in order,
// and returns their number. If StagesRejected, it copies the other elements to the back, in reverse order. All 32 lanes
// must call it.
template <bool StagesRejected, class Tile, View In, class Selector, class T>
__device__ int stage_items(const Tile& tile, const In& in, const Selector& selector, T* warp_items) {
  constexpr int kItemsPerWarp = kWarpSize * Tile::kRowsPerThread * Tile::kVectorWidth;
  const auto items = tile.template load<decltype(load_element(in, 0))>(in);
  const auto test_row = selector.make_row_test(tile, in, items);
  __syncwarp();  // Prevents the compiler from sinking each row's load to its first use.
  int selected_count = 0;
#pragma unroll
  for (int row = 0; row < Tile::kRowsPerThread; ++row) {
    const Pack<int, Tile::kVectorWidth> selection_flags = test_row(row);
    if (!StagesRejected && __any_sync(kFullWarpMask, sum_items(selection_flags)) == 0) continue;
    const ScanResult<int> scan = scan_selection_flags(selection_flags);
    T* next_item = &warp_items[selected_count + (scan.exclusive_prefix.has_value ? scan.exclusive_prefix.value : 0)];
#pragma unroll
    for (int item = 0; item < Tile::kVectorWidth; ++item) {
      // An element's rank among the rejected elements is its offset minus the number of preceding selected elements.
      const int reversed_offset =
          kItemsPerWarp - 1 - ((row * kWarpSize + get_lane_index()) * Tile::kVectorWidth + item);
      const bool is_selected = selection_flags[item] != 0;
      if (StagesRejected ? tile.is_valid(row, item) : is_selected)
        next_item[is_selected ? 0 : reversed_offset] = static_cast<T>(items[row][item]);
      next_item += selection_flags[item];
    }
    selected_count += scan.aggregate;
  }
  return selected_count;
}

// Stores get_item(i) to out[offset + i] for each i in [0, item_count), with the lanes of the calling warp.
template <View Out, class GetItem>
__device__ void store_warp_range(const Out& out, std::size_t offset, int item_count, GetItem get_item) {
  // The first iteration is partial, so that the stores of all later iterations fill whole sectors.
#pragma unroll 4
  for (int i = get_lane_index() - static_cast<int>(offset % kWarpSize); i < item_count; i += kWarpSize) {
    if (i >= 0) store_element(out, offset + static_cast<std::size_t>(i), get_item(i));
  }
}

// Prefetches `item_count` elements of `view` from index `offset` into L2, with all threads of the block. It does
// nothing unless `view` is an array.
template <int BlockThreads, View V>
__device__ void prefetch_to_l2(const V& view, std::size_t offset, int item_count) {
  if constexpr (requires { view.data; }) {
    constexpr int kLineItems = select_max(128 / int{sizeof(*view.data)}, 1);
    for (int i = get_thread_index() * kLineItems; i < item_count; i += BlockThreads * kLineItems)
      asm volatile("prefetch.L2 [%0];" : : "l"(view.data + offset + i));
  }
}

template <class Shape, View In, View Selected, View Rejected, class Selector>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    compact_kernel(In in, Selected selected, Rejected rejected, std::size_t* count, Extent extent, Selector selector,
                   LookBack<std::size_t> look_back, std::size_t prefetch_distance_tiles) {
  using T = KnownElement<In, Selected>;
  constexpr bool kStoresRejected = !std::is_same_v<Rejected, DiscardView>;
  __shared__ SharedArray<T, Shape::kTileItems> staged_items;
  const int warp_offset = get_warp_index() * Shape::kItemsPerWarp;
  T* const warp_items = &staged_items[warp_offset];

  int selected_count = 0;
  visit_vectorized_or_scalar_tile<Shape>(blockIdx.x, extent, [&](const auto& tile) {
    selected_count = stage_items<kStoresRejected>(tile, in, selector, warp_items);
  });

  // The block issues no loads during its look-back, so a prefetch for a later block keeps the memory system busy.
  if (const std::size_t tile_index = blockIdx.x + prefetch_distance_tiles;
      prefetch_distance_tiles > 0 && extent.is_full<Shape>(tile_index)) {
    prefetch_to_l2<Shape::kBlockThreads>(in, extent.get_tile<Shape, true>(tile_index).offset(), Shape::kTileItems);
  }
  wait_for_prerequisite_grid();  // The preceding grid only zeroes the status words of `look_back`.
  const auto warp_aggregate = static_cast<unsigned>(selected_count);
  const ScanResult<unsigned> block_scan = scan_warp_counts<Shape::kWarpCount>(warp_aggregate);
  const std::size_t output_offset =
      look_back.compute_exclusive_prefix(blockIdx.x, block_scan.aggregate, {0, true}, Plus{}).value +
      block_scan.exclusive_prefix.value;

  store_warp_range(selected, output_offset, selected_count, [&](int i) { return warp_items[i]; });
  if constexpr (kStoresRejected) {
    const auto tile = extent.get_tile<Shape>(blockIdx.x);
    store_warp_range(rejected, tile.offset() + static_cast<std::size_t>(warp_offset) - output_offset,
                     select_min(tile.size() - warp_offset, Shape::kItemsPerWarp) - selected_count,
                     [&](int i) { return warp_items[Shape::kItemsPerWarp - 1 - i]; });
  }
  if (blockIdx.x == gridDim.x - 1 && get_thread_index() == Shape::kBlockThreads - 1)
    *count = output_offset + warp_aggregate;
}

// Enqueues the partition of `n` elements of `in`, in tiles of `Shape`.
template <class Shape, View In, View Selected, View Rejected, class Selector>
void launch_compact(In in, Selected selected, Rejected rejected, std::size_t* count, std::size_t n, Selector selector,
                    std::size_t prefetch_distance_tiles, const Execution& execution) {
  // An empty input still needs one block, which writes `count`.
  const Extent extent = make_peeled_extent<Shape>(n, in);
  const std::size_t block_count = select_max(extent.get_tile_count<Shape>(), std::size_t{1});
  const Scratch scratch(LookBack<std::size_t>::get_scratch_bytes(block_count), execution);
  const LaunchMode launch_mode = scratch.enqueue_zero_fill(LookBack<std::size_t>::get_scratch_bytes(block_count));
  launch_kernel(compact_kernel<Shape, In, Selected, Rejected, Selector>,
                {block_count, Shape::kBlockThreads, execution.stream, launch_mode}, in, selected, rejected, count,
                extent, selector, LookBack<std::size_t>(scratch.get_pointer<StatusWord>(), block_count),
                prefetch_distance_tiles);
}

// Enqueues the partition of `n` elements of `in`, with the tile shape that is selected for `n`.
template <View In, View Selected, View Rejected, class Selector>
void dispatch_compact(In in, Selected selected, Rejected rejected, std::size_t* count, std::size_t n, Selector selector,
                      const Execution& execution) {
  using T = KnownElement<In, Selected>;
  if (n <= kMaxSmallCompactSize) {
    return launch_compact<SmallCompactShape<T, In::kAccessWidth>>(in, selected, rejected, count, n, selector, 0,
                                                                  execution);
  }
  using Shape = CompactShape<T, In::kAccessWidth>;
  launch_compact<Shape>(in, selected, rejected, count, n, selector,
                        compute_compact_prefetch_distance<Shape, T>(query_current_device()), execution);
}

// Returns an upper bound on the tile count for `n` elements, for any access width and with a peeled first tile.
template <template <class, int> class Shape, class T>
std::size_t compute_max_compact_tiles(std::size_t n) {
  const std::size_t tile_count =
      select_max(Shape<T, 1>::get_tile_count(n), Shape<T, 2>::get_tile_count(n), Shape<T, 4>::get_tile_count(n),
                 Shape<T, 8>::get_tile_count(n), Shape<T, kMaxVectorBytes>::get_tile_count(n));
  return tile_count > 1 ? tile_count + 1 : tile_count;
}

template <class In, class Selected, class Rejected, class Predicate>
constexpr bool check_partition_types() {
  if constexpr (check_types<In, Selected>()) {
    if constexpr (check_types<In, Rejected>()) {
      // An element of unknown type is staged in the type of the selected output.
      constexpr bool kCanStage =
          !kIsOpaque<ValueType<In>> || std::is_same_v<StoredValue<In, Selected>, StoredValue<In, Rejected>>;
      static_assert(kCanStage,
                    "prim: a __device__ lambda whose result goes to outputs of two types needs a trailing return type");
      if constexpr (kCanStage) return check_function<Predicate, ValueType<In>>();
    }
  }
  return false;
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to compact `n` elements. T is the input's element type.
template <class T>
std::size_t compact_scratch_bytes(std::size_t n) {
  using namespace detail;
  const std::size_t small_tile_count =
      compute_max_compact_tiles<SmallCompactShape, T>(select_min(n, kMaxSmallCompactSize));
  const std::size_t large_tile_count = n > kMaxSmallCompactSize ? compute_max_compact_tiles<CompactShape, T>(n) : 0;
  return LookBack<std::size_t>::get_scratch_bytes(select_max(small_tile_count, large_tile_count));
}

// Copies those of the first `n` elements of `in` that satisfy `predicate` to the front of `out`, in order,
// asynchronously on the stream of `execution`. Writes their number to `*count`, which is in device memory. All other
// elements of `out` are unchanged.
template <Sequence In, Sequence Out, class Predicate>
void compact(In&& in, Out&& out, std::size_t* count, std::size_t n, Predicate predicate,
             const Execution& execution = {}) {
  if constexpr (detail::check_types<In, Out>() && detail::check_function<Predicate, detail::ValueType<In>>()) {
    detail::dispatch_compact(detail::make_checked_view(in, n), detail::make_view(out), discard(), count, n,
                             detail::PredicateSelector<Predicate>{predicate}, execution);
  }
}

// Returns a scratch size in bytes that is sufficient to partition `n` elements. T is the input's element type.
template <class T>
std::size_t partition_scratch_bytes(std::size_t n) {
  return compact_scratch_bytes<T>(n);
}

// Like compact with the output `out_selected`, but also copies the other `n` - `*count` elements to the front of
// `out_rejected`, in order.
template <Sequence In, Sequence Selected, Sequence Rejected, class Predicate>
void partition(In&& in, Selected&& out_selected, Rejected&& out_rejected, std::size_t* count, std::size_t n,
               Predicate predicate, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_partition_types<In, Selected, Rejected, Predicate>()) {
    dispatch_compact(make_checked_view(in, n), make_view(out_selected), make_view(out_rejected), count, n,
                     detail::PredicateSelector<Predicate>{predicate}, execution);
  }
}

}  // namespace prim
