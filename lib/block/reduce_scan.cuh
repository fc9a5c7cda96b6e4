// Block-wide reduction and scan. All threads of a block of WarpCount warps must call each block-wide function together.
// Each call uses static shared memory for one value per warp and contains two barriers, so consecutive calls need no
// barrier between them. `op` must be associative but need not be commutative.
#pragma once

#include <type_traits>

#include "lib/core/optional_aggregate.cuh"
#include "lib/core/pack.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

// Takes `warp_aggregate` from lane 0 of each warp. Returns warp i's aggregate to lane i of every warp, or T{} if i is
// at or above `valid_warps`.
template <int WarpCount, class T>
__device__ T broadcast_warp_aggregates(const T& warp_aggregate, int valid_warps) {
  __shared__ SharedArray<T, WarpCount> warp_aggregates;
  if (get_lane_index() == 0) warp_aggregates[get_warp_index()] = warp_aggregate;
  __syncthreads();
  const T aggregate = get_lane_index() < valid_warps ? warp_aggregates[get_lane_index()] : T{};
  __syncthreads();
  return aggregate;
}

// Reduces the `warp_aggregate` in lane 0 of the first `valid_warps` warps. The result is valid in thread 0 only.
template <int WarpCount, class T, class Op>
__device__ T reduce_warp_aggregates(const T& warp_aggregate, int valid_warps, Op op) {
  const T aggregate = broadcast_warp_aggregates<WarpCount>(warp_aggregate, valid_warps);
  return get_warp_index() == 0 ? warp_reduce(aggregate, op, valid_warps) : aggregate;
}

// Scans the `warp_aggregate` in lane 0 of the first `valid_warps` warps. Every thread receives the block aggregate and
// its warp's exclusive prefix. The prefix has no value in warp 0 or in warps at or above `valid_warps`.
template <int WarpCount, class T, class Op>
__device__ ScanResult<T> scan_warp_aggregates(const T& warp_aggregate, int valid_warps, Op op) {
  const ScanResult<T> scan =
      warp_scan(broadcast_warp_aggregates<WarpCount>(warp_aggregate, valid_warps), op, valid_warps);
  return {{shuffle_from_lane(scan.exclusive_prefix.value, get_warp_index()),
           get_warp_index() > 0 && get_warp_index() < valid_warps},
          scan.aggregate};
}

// Sums the `warp_item_count` in lane 0 of all warps, in fewer instructions than scan_warp_aggregates. Every thread
// receives the block aggregate and its warp's exclusive prefix, which is 0 in warp 0.
template <int WarpCount>
__device__ ScanResult<unsigned> scan_warp_counts(unsigned warp_item_count) {
  const unsigned item_count = broadcast_warp_aggregates<WarpCount>(warp_item_count, WarpCount);
  return {{warp_sum(get_lane_index() < get_warp_index() ? item_count : 0), true}, warp_sum(item_count)};
}

// Computes the prefix sum of `value` over all threads. Every thread receives the block aggregate and its own exclusive
// prefix, which is 0 in thread 0.
template <int WarpCount, class Integer>
__device__ ScanResult<Integer> block_exclusive_sum(Integer value) {
  const ScanResult<Integer> intra_warp_scan = warp_scan(value, Plus{});
  ScanResult<Integer> inter_warp_scan;
  if constexpr (std::is_same_v<Integer, unsigned>) {
    inter_warp_scan = scan_warp_counts<WarpCount>(intra_warp_scan.aggregate);
  } else {
    inter_warp_scan = scan_warp_aggregates<WarpCount>(intra_warp_scan.aggregate, WarpCount, Plus{});
  }
  const OptionalAggregate<Integer> zero{0, true};
  return {combine_values(combine_values(zero, inter_warp_scan.exclusive_prefix, Plus{}),
                         intra_warp_scan.exclusive_prefix, Plus{}),
          inter_warp_scan.aggregate};
}

// Returns the sum of the calling thread's `items`, without inter-thread communication.
template <class T, int Count>
__device__ T sum_items(const Pack<T, Count>& items) {
  T sum = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) sum += items[i];
  return sum;
}

// Returns the exclusive prefix sums of the calling thread's `sizes`, starting from `offset`.
template <int Count>
__device__ Pack<unsigned, Count> compute_offsets(unsigned offset, const Pack<unsigned, Count>& sizes) {
  return make_pack<unsigned, Count>([&](int i) { return (offset += sizes[i]) - sizes[i]; });
}

}  // namespace prim::detail
