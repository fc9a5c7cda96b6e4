// A block-wide segmented scan of one tile in shared memory. Threads store the values and head flags in the arrangement
// of their coalesced loads, and read them back in a blocked arrangement. Each thread then scans its consecutive items
// serially, so a tile needs only one block-wide scan, however many segments it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lib/block/segmented_scan.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/segment_aggregate.cuh"
#include "lib/warp/head_flags.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// The number of consecutive items that one thread scans in a tile of `Shape`.
template <class Shape>
inline constexpr int kBlockedItems = Shape::kRowsPerThread * Shape::kVectorWidth;

// A thread's head flags and a sentinel must fit in one word.
inline constexpr std::size_t kMaxBlockedItems = 31;

// The number of items of T in each vectorized access to a thread's consecutive items.
template <class Shape, class T>
inline constexpr int kBlockedAccessWidth = select_min(kBlockedItems<Shape> & -kBlockedItems<Shape>, kPackWidth<T>);

// Copies tile `tile_index` of `values` to `items` in shared memory, and pads it with T{}. It calls while_loading()
// while the loads are in flight. A warp writes only the items that its own threads scan. All 32 lanes must call it.
template <class Shape, View Values, class T, class WhileLoading>
__device__ void stage_values(unsigned tile_index, const Extent& extent, const Values& values, T* items,
                             WhileLoading while_loading) {
  visit_vectorized_or_scalar_tile<Shape>(tile_index, extent, [&]<class Tile>(const Tile& tile) {
    const auto packs = tile.template load<T, CacheHint::kStreaming>(values);
    while_loading();
#pragma unroll
    for (int row = 0; row < Tile::kRowsPerThread; ++row)
      store_pack<CacheHint::kDefault>(items + tile.get_pack_offset(row), packs[row]);
  });
  __syncwarp();
}

template <class Shape, View Values, class T>
__device__ void stage_values(unsigned tile_index, const Extent& extent, const Values& values, T* items) {
  stage_values<Shape>(tile_index, extent, values, items, [] {});
}

// Returns the mask whose bit i is set if the calling thread's item i is outside a tile of `size` items.
template <class Shape>
__device__ unsigned get_padding_mask(int size) {
  static_assert(kBlockedItems<Shape> <= kMaxBlockedItems);
  constexpr int kItems = kBlockedItems<Shape>;
  return ((1U << kItems) - 1) & ~0U << select_min(select_max(size - get_thread_index() * kItems, 0), kItems);
}

// Returns the mask whose bit i is the flag, 0 or 1, of the calling thread's item i in `head_flags`.
template <class Shape>
__device__ unsigned load_head_mask(const std::uint8_t* head_flags) {
  constexpr int kWidth = kBlockedAccessWidth<Shape, std::uint32_t>;
  using Word =
      std::conditional_t<kWidth == 4, std::uint32_t, std::conditional_t<kWidth == 2, std::uint16_t, std::uint8_t>>;
  const Word* const words = reinterpret_cast<const Word*>(head_flags + get_thread_index() * kBlockedItems<Shape>);
  unsigned head_mask = 0;
#pragma unroll
  for (int i = 0; i < kBlockedItems<Shape> / kWidth; ++i)
    head_mask |= (words[i] * 0x01020408U >> 24) << (i * kWidth);  // Bit 24 + j of the product is the flag in byte j.
  return head_mask;
}

// Returns the mask of the calling thread's items that are heads of runs of `equal` keys, in tile `tile_index` of
// `keys`. It exchanges the flags through `head_flags`, one byte of shared memory per item. All 32 lanes must call it.
template <class Shape, View Keys, class KeyEqual>
__device__ unsigned compute_head_mask(unsigned tile_index, const Extent& extent, const Keys& keys,
                                      const KeyEqual& equal, std::uint8_t* head_flags) {
  visit_vectorized_or_scalar_tile<Shape>(tile_index, extent, [&]<class Tile>(const Tile& tile) {
    const auto warp_predecessor = load_warp_predecessor(tile, keys);
    const auto packs = tile.template load<decltype(load_element(keys, 0))>(keys);
    __syncwarp();  // Prevents the compiler from sinking each row's load to its first use.
#pragma unroll
    for (int row = 0; row < Tile::kRowsPerThread; ++row)
      store_pack<CacheHint::kDefault>(head_flags + tile.get_pack_offset(row),
                                      flag_heads(tile, row, packs, warp_predecessor, equal));
  });
  __syncwarp();
  return load_head_mask<Shape>(head_flags);
}

// Returns the number of the calling thread's items that precede its first head in `head_mask`.
template <class Shape>
__device__ int count_leading_items(unsigned head_mask) {
  return __ffs(static_cast<int>(head_mask | 1U << kBlockedItems<Shape>)) - 1;
}

// Replaces each of the calling thread's consecutive `items` with update(i, item), in the order of its index i.
template <class Shape, class T, class Update>
__device__ void update_blocked_items(T* items, Update update) {
  constexpr int kWidth = kBlockedAccessWidth<Shape, T>;
  T* const thread_items = items + get_thread_index() * kBlockedItems<Shape>;
#pragma unroll
  for (int offset = 0; offset < kBlockedItems<Shape>; offset += kWidth) {
    const Pack<T, kWidth> pack = load_pack<kWidth, CacheHint::kDefault>(thread_items + offset);
    store_pack<CacheHint::kDefault>(thread_items + offset,
                                    make_pack<T, kWidth>([&](int i) { return update(offset + i, pack[i]); }));
  }
}

// Replaces the calling thread's consecutive `items` with their inclusive scan by `op`, which restarts at each bit of
// `head_mask`, and returns their aggregate. `head_mask` must include the padding mask, so that padding is never an
// operand.
template <class Shape, class T, class Op>
__device__ FlaggedAggregate<T> scan_blocked_items(T* items, unsigned head_mask, Op op) {
  T aggregate{};
  update_blocked_items<Shape>(items, [&](int i, const T& item) {
    aggregate = i == 0 || (head_mask >> i & 1) != 0 ? item : combine_values(aggregate, item, op);
    return aggregate;
  });
  return {aggregate, head_mask};
}

// Equivalent to scan_blocked_items for a `head_mask` of 0, but replaces only the last item.
template <class Shape, class T, class Op>
__device__ FlaggedAggregate<T> reduce_blocked_items(T* items, Op op) {
  constexpr int kWidth = kBlockedAccessWidth<Shape, T>;
  T* const thread_items = items + get_thread_index() * kBlockedItems<Shape>;
  T aggregate{};
#pragma unroll
  for (int offset = 0; offset < kBlockedItems<Shape>; offset += kWidth) {
    const Pack<T, kWidth> pack = load_pack<kWidth, CacheHint::kDefault>(thread_items + offset);
#pragma unroll
    for (int i = 0; i < kWidth; ++i) aggregate = offset + i == 0 ? pack[i] : combine_values(aggregate, pack[i], op);
  }
  thread_items[kBlockedItems<Shape> - 1] = aggregate;
  return {aggregate, 0};
}

// Reduces each segment of the first `size` of the tile's `items` with `op`, and stores the result in the segment's last
// item. A segment starts at item 0 and at each bit of a thread's `head_mask`. Returns a nonzero value if the tile has a
// head or padding. All threads of the block must call it. It ends with a barrier.
template <class Shape, class T, class Op>
__device__ unsigned reduce_tile_segments(T* items, int size, unsigned head_mask, Op op) {
  head_mask |= get_padding_mask<Shape>(size);
  const bool has_head_in_warp = __any_sync(kFullWarpMask, head_mask != 0) != 0;
  const auto [prefix, tile_aggregate] = block_segmented_scan<Shape::kWarpCount>(
      has_head_in_warp ? scan_blocked_items<Shape>(items, head_mask, op) : reduce_blocked_items<Shape>(items, op), op);
  const int leading_count = count_leading_items<Shape>(head_mask);
  if (prefix.has_value && leading_count > 0) {
    T& last_leading_item = items[get_thread_index() * kBlockedItems<Shape> + leading_count - 1];
    last_leading_item = combine_values(prefix.value.value, last_leading_item, op);
  }
  __syncthreads();
  return tile_aggregate.heads;
}

}  // namespace prim::detail
