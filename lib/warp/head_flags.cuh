// A run is a maximal range of consecutive keys in which each key equals its predecessor. Its first key is its head.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/core/invoke.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/views.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Returns to lane 0 the element of `keys` that precedes the calling warp's range of `tile`, if there is one.
template <class Tile, View Keys>
__device__ auto load_warp_predecessor(const Tile& tile, const Keys& keys) {
  const std::size_t index = tile.offset() + static_cast<std::size_t>(tile.get_pack_offset(0));
  return get_lane_index() == 0 && index > 0 && tile.is_valid(0) ? load_element(keys, index - 1)
                                                                : decltype(load_element(keys, 0)){};
}

// Returns 1 for each key of the calling thread's pack in `row` that is a head, and 0 for other keys and for padding.
// `keys` is the result of `tile`.load, and `warp_predecessor` that of load_warp_predecessor. All 32 lanes must call it.
template <class Tile, class Key, class KeyEqual>
__device__ Pack<std::uint8_t, Tile::kVectorWidth> flag_heads(
    const Tile& tile, int row, const Pack<Pack<Key, Tile::kVectorWidth>, Tile::kRowsPerThread>& keys,
    const Key& warp_predecessor, const KeyEqual& equal) {
  constexpr int kLastItem = Tile::kVectorWidth - 1;
  // Each lane receives the last key of the preceding pack. For lane 0, that pack is in the preceding row of lane 31.
  Key last_key = keys[row][kLastItem];
  if (row > 0 && get_lane_index() == kWarpSize - 1) last_key = keys[select_max(row - 1, 0)][kLastItem];
  Key predecessor = shuffle_from_lane(last_key, (get_lane_index() + kWarpSize - 1) % kWarpSize);
  if (row == 0 && get_lane_index() == 0) predecessor = warp_predecessor;
  const bool starts_input = row == 0 && tile.offset() == 0 && tile.get_pack_offset(0) == 0;
  return make_pack<std::uint8_t, Tile::kVectorWidth>([&](int item) {
    if (item > 0) predecessor = keys[row][item - 1];
    return tile.is_valid(row, item) &&
           ((item == 0 && starts_input) || !detail::invoke_on_device(equal, predecessor, keys[row][item]));
  });
}

}  // namespace prim::detail
