// Warp-wide and block-wide segmented scans of one value per thread. Votes distribute the head flags, so only the values
// are shuffled. `op` is never called across a segment head.
#pragma once

#include "lib/core/pack.cuh"
#include "lib/core/segment_aggregate.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

// Returns to each of the first LaneCount lanes the inclusive scan of `value` by `op`, which restarts at each lane in
// the mask `head_lanes`. All 32 lanes must call it.
template <int LaneCount, class T, class Op>
__device__ T warp_segmented_scan(T value, unsigned head_lanes, Op op) {
  const int head_distance = __clz(static_cast<int>((head_lanes | 1) << (kWarpSize - 1 - get_lane_index())));
#pragma unroll
  for (int lane_offset = 1; lane_offset < LaneCount; lane_offset *= 2) {
    const T left_operand = shuffle_up(value, lane_offset);
    if (lane_offset <= head_distance) value = combine_values(left_operand, value, op);
  }
  return value;
}

// Scans the `aggregate` of all threads of a block of WarpCount warps. Every thread receives the block aggregate and its
// own exclusive prefix, which has no value in thread 0. All threads must call it. It contains one barrier, and
// consecutive calls need another between them.
template <int WarpCount, class T, class Op>
__device__ ScanResult<FlaggedAggregate<T>> block_segmented_scan(const FlaggedAggregate<T>& aggregate, Op op) {
  __shared__ SharedArray<FlaggedAggregate<T>, WarpCount> warp_aggregates;
  const unsigned head_lanes = __ballot_sync(kFullWarpMask, aggregate.heads != 0);
  const T lane_scan = warp_segmented_scan<kWarpSize>(aggregate.value, head_lanes, op);
  if (get_lane_index() == kWarpSize - 1) warp_aggregates[get_warp_index()] = {lane_scan, head_lanes};
  __syncthreads();

  const FlaggedAggregate<T> warp_aggregate = warp_aggregates[select_min(get_lane_index(), WarpCount - 1)];
  const unsigned head_warps = __ballot_sync(kFullWarpMask, warp_aggregate.heads != 0);
  const T warp_scan_value =
      warp_segmented_scan<WarpCount>(warp_aggregate.value, head_warps | ~0U << (WarpCount - 1) << 1, op);
  const OptionalAggregate<FlaggedAggregate<T>> warp_prefix{
      {shuffle_from_lane(warp_scan_value, select_max(get_warp_index() - 1, 0)),
       head_warps & ((1U << get_warp_index()) - 1)},
      get_warp_index() > 0};
  const OptionalAggregate<FlaggedAggregate<T>> lane_prefix{
      {shuffle_up(lane_scan, 1), head_lanes & get_lower_lanes_mask()}, get_lane_index() > 0};
  return {combine_values(warp_prefix, lane_prefix, FlaggedOp<Op>{op}),
          {shuffle_from_lane(warp_scan_value, WarpCount - 1), head_warps}};
}

}  // namespace prim::detail
