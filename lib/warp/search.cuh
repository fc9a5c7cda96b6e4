#pragma once

#include "lib/core/arithmetic.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Returns the result of find_partition_point to every lane. Each step tests 32 indices in parallel, so a search has a
// fifth as many dependent loads as a binary search. All 32 lanes must call it with the same arguments.
template <class Index, class Predicate>
__device__ Index warp_find_partition_point(Index begin, Index end, Predicate predicate) {
  while (begin < end) {
    // Lane i tests the last index of subrange i, if that subrange is complete.
    const Index size = end - begin;
    const Index stride = (size - 1) / kWarpSize + 1;
    const Index lane_offset = stride * static_cast<Index>(get_lane_index() + 1) - 1;
    const unsigned true_mask = __ballot_sync(kFullWarpMask, lane_offset < size && predicate(begin + lane_offset));
    begin += stride * static_cast<Index>(__popc(true_mask));
    end = begin + select_min(end - begin, stride - 1);
  }
  return begin;
}

}  // namespace prim::detail
