// The second pass of a segmented reduction, which completes the segments that span several tiles. It associates the
// operands identically on every run.
#pragma once

#include <cstddef>

#include "lib/block/reduce_scan.cuh"
#include "lib/block/segmented_scan.cuh"
#include "lib/core/launch.cuh"
#include "lib/core/segment_aggregate.cuh"
#include "lib/core/views.cuh"
#include "lib/device/segmented/tuning.cuh"

namespace prim::detail {

// What a tile contributes to the segments that span several tiles.
template <class T>
struct TileCarry {
  FlaggedAggregate<T> aggregate;
  T leading_aggregate;  // The reduction of this tile's part of `segment`.
  std::size_t segment;  // The segment that ends in this tile and starts in an earlier one.
  unsigned first_tile;  // The tile in which `segment` starts, or this tile's index if there is no such segment.
};

// Writes the results of the segments that span several tiles. Each thread takes one of the `tile_count` `carries`.
template <View Out, class T, class Op>
__global__ void __launch_bounds__(kCarryBlockThreads)
    combine_carries_kernel(const TileCarry<T>* carries, unsigned tile_count, Out out, T init, Op op) {
  constexpr int kWarpCount = kCarryBlockThreads / kWarpSize;
  __shared__ unsigned earliest_tile;
  __shared__ SharedArray<T, 1> preceding_aggregate;
  const unsigned block_tile = blockIdx.x * kCarryBlockThreads;
  const unsigned tile_index = block_tile + threadIdx.x;
  wait_for_prerequisite_grid();
  const TileCarry<T> carry =
      tile_index < tile_count ? carries[tile_index] : TileCarry<T>{.aggregate = {T{}, 1}, .first_tile = tile_index};
  const auto prefix = block_segmented_scan<kWarpCount>(carry.aggregate, op).exclusive_prefix;
  OptionalAggregate<T> aggregate{prefix.value.value, prefix.has_value};

  // At most one segment ends in this block's tiles and starts before them. All threads reduce its earlier carries.
  const bool starts_before_block = carry.first_tile < block_tile;
  if (starts_before_block) earliest_tile = carry.first_tile;
  if (__syncthreads_or(starts_before_block) != 0) {
    const auto carry_count = static_cast<int>(block_tile - earliest_tile);
    const int carries_per_thread = ceil_div(carry_count, kCarryBlockThreads);
    const int valid_threads = ceil_div(carry_count, carries_per_thread);
    const TileCarry<T>* const earlier_carries = carries + earliest_tile;
    OptionalAggregate<T> thread_aggregate;
#pragma unroll 4
    for (int i = get_thread_index() * carries_per_thread;
         i < select_min((get_thread_index() + 1) * carries_per_thread, carry_count); ++i)
      thread_aggregate = {combine_values(thread_aggregate, earlier_carries[i].aggregate.value, op), true};
    const T block_aggregate = reduce_warp_aggregates<kWarpCount>(
        warp_reduce(thread_aggregate.value, op, select_min(valid_threads - get_warp_index() * kWarpSize, kWarpSize)),
        ceil_div(valid_threads, kWarpSize), op);
    if (get_thread_index() == 0) preceding_aggregate[0] = block_aggregate;
    __syncthreads();
    if (starts_before_block)
      aggregate = combine_values(OptionalAggregate<T>{preceding_aggregate[0], true}, aggregate, op);
  }
  if (carry.first_tile < tile_index)
    store_element(out, carry.segment, combine_values(init, combine_values(aggregate, carry.leading_aggregate, op), op));
}

}  // namespace prim::detail
