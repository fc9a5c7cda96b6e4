#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/optional_aggregate.cuh"
#include "lib/warp/reduce_scan.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// Whether an operand of type T records the index from which an `Element` was loaded.
template <class T, class Element>
concept IndexedOperand = !std::is_same_v<T, Element> && T::kRecordsPackIndex;

// Converts `element`, which was loaded in a pack that starts at `pack_index`, to an operand of a reduction in T.
template <class T, class Element>
__device__ T make_operand(const Element& element, [[maybe_unused]] std::size_t pack_index) {
  if constexpr (IndexedOperand<T, Element>) {
    return T::from_element(element, pack_index);
  } else {
    return static_cast<T>(element);
  }
}

// Reduces the calling warp's range of `tile` of `in` with `op`, and appends the result to `warp_aggregate`, which is
// valid in lane 0 only. All 32 lanes must call it.
template <class T, class Tile, View In, class Op>
__device__ void reduce_tile(const Tile& tile, const In& in, OptionalAggregate<T>& warp_aggregate, Op op) {
  const auto items = tile.template load<decltype(load_element(in, 0))>(in);
#pragma unroll
  for (int row = 0; row < Tile::kRowsPerThread; ++row) {
    const std::size_t pack_index = tile.offset() + static_cast<std::size_t>(tile.get_pack_offset(row));
    T pack_aggregate = make_operand<T>(items[row][0], pack_index);
#pragma unroll
    for (int item = 1; item < Tile::kVectorWidth; ++item) {
      if (tile.is_valid(row, item))
        pack_aggregate = combine_values(pack_aggregate, make_operand<T>(items[row][item], pack_index), op);
    }
    const T row_aggregate = warp_reduce(pack_aggregate, op, tile.get_valid_lane_count(row));
    if (get_lane_index() == 0 && tile.is_valid(row))
      warp_aggregate = {combine_values(warp_aggregate, row_aggregate, op), true};
  }
}

// Equivalent to reduce_tile for a tile with one row, but loads one element at a time. A partial tile with very wide
// packs would otherwise need one register per element, and spill.
template <class T, class Tile, View In, class Op>
__device__ void reduce_tile_serially(const Tile& tile, const In& in, OptionalAggregate<T>& warp_aggregate, Op op) {
  static_assert(Tile::kRowsPerThread == 1);
  const auto load_item = [&](int item_offset) {
    const std::size_t index = tile.offset() + static_cast<std::size_t>(item_offset);
    return make_operand<T>(load_element(in, index), index);
  };
  const int end_offset = select_min(tile.get_pack_offset(0) + Tile::kVectorWidth, tile.size());
  T aggregate = tile.is_valid(0) ? load_item(tile.get_pack_offset(0)) : T{};
#pragma unroll 8
  for (int offset = tile.get_pack_offset(0) + 1; offset < end_offset; ++offset)
    aggregate = combine_values(aggregate, load_item(offset), op);
  aggregate = warp_reduce(aggregate, op, tile.get_valid_lane_count(0));
  if (get_lane_index() == 0) warp_aggregate = {combine_values(warp_aggregate, aggregate, op), true};
}

}  // namespace prim::detail
