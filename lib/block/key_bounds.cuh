#pragma once

#include "lib/core/radix_key.cuh"
#include "lib/warp/reduce_scan.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

template <class EncodedKey>
struct KeyBounds {
  EncodedKey min_key;
  EncodedKey max_key;

  // Returns the bounds moved apart by `margin` each, with saturation.
  [[nodiscard]] __device__ KeyBounds widen(EncodedKey margin) const {
    return {min_key - select_min(margin, min_key), max_key + select_min(margin, ~max_key)};
  }
};

// Returns the minimum and the maximum of the `keys` of `tile`, to every thread. A warp that has any valid key must pad
// its other `keys` with copies of a key of the tile.
//
// All threads must call it. It uses static shared memory and contains one barrier. Another barrier is required before
// the next call.
template <class Shape, class EncodedKey>
__device__ KeyBounds<EncodedKey> find_key_bounds(const Tile<Shape, false>& tile,
                                                 const Pack<EncodedKey, Shape::kRowsPerThread>& keys) {
  __shared__ SharedArray<KeyBounds<EncodedKey>, Shape::kWarpCount> warp_bounds;
  const auto reduce_bounds = [](const KeyBounds<EncodedKey>& lane_bounds) {
    return KeyBounds<EncodedKey>{~warp_max(~lane_bounds.min_key), warp_max(lane_bounds.max_key)};
  };
  KeyBounds<EncodedKey> bounds{kMaxEncodedKey<EncodedKey>, 0};
  if (tile.has_items_in_warp()) {
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; ++row) {
      bounds = {select_min(bounds.min_key, keys[row]), select_max(bounds.max_key, keys[row])};
    }
  }
  bounds = reduce_bounds(bounds);
  if (get_lane_index() == 0) warp_bounds[get_warp_index()] = bounds;
  __syncthreads();
  return reduce_bounds(warp_bounds[get_lane_index() % Shape::kWarpCount]);
}

}  // namespace prim::detail
