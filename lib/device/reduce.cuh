// Device-wide reduction. Each warp reduces one contiguous range of the input, each block reduces its warp aggregates,
// and a final block reduces the block aggregates. The association of the operands is fixed, so a floating-point sum is
// bitwise reproducible.
#pragma once

#include <cstddef>

#include "lib/block/reduce_scan.cuh"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/tuning.cuh"
#include "lib/warp/reduce_scan.cuh"
#include "lib/warp/reduce_tile.cuh"
#include "lib/warp/tile.cuh"

namespace prim {
namespace detail {

// Each warp reduces `tiles_per_warp` tiles of `in`, and each block writes its aggregate to `block_aggregates`.
template <class Shape, View In, class T, class Op>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    reduce_tiles_kernel(In in, Extent extent, std::size_t tiles_per_warp, T* block_aggregates, Op op) {
  constexpr int kWarpCount = Shape::kBlockThreads / kWarpSize;
  wait_for_prerequisite_grid();
  const std::size_t tile_count = extent.get_tile_count<Shape>();
  const std::size_t first_tile =
      (std::size_t{blockIdx.x} * kWarpCount + static_cast<std::size_t>(get_warp_index())) * tiles_per_warp;

  OptionalAggregate<T> warp_aggregate;
  for (std::size_t tile_index = first_tile; tile_index < select_min(first_tile + tiles_per_warp, tile_count);
       ++tile_index) {
    if (extent.is_full<Shape>(tile_index) && extent.is_aligned) {
      reduce_tile(extent.get_tile<Shape, true>(tile_index, true), in, warp_aggregate, op);
    } else if constexpr (Shape::kVectorWidth <= kPackWidth<char>) {
      reduce_tile(extent.get_tile<Shape>(tile_index), in, warp_aggregate, op);
    } else {
      reduce_tile_serially(extent.get_tile<Shape>(tile_index), in, warp_aggregate, op);
    }
  }

  const int valid_warps = __syncthreads_count(warp_aggregate.has_value);
  const T aggregate = reduce_warp_aggregates<kWarpCount>(warp_aggregate.value, valid_warps, op);
  if (get_thread_index() == 0) block_aggregates[blockIdx.x] = aggregate;
}

// One block reduces `init` and the `n` elements of `in` to out[0]. Instruction fetch dominates its run time, so it has
// a single code path, and one copy of the shuffle code serves both the warp level and the block level.
template <View In, View Out, class T, class Op>
__global__ void __launch_bounds__(kSingleBlockReduceThreads)
    single_block_reduce_kernel(In in, int n, Out out, OptionalAggregate<T> init, Op op) {
  constexpr int kItemsPerThread = kSingleBlockReduceItemsPerThread<T>;
  __shared__ SharedArray<T, kSingleBlockReduceThreads / kWarpSize> warp_aggregates;
  wait_for_prerequisite_grid();
  const int thread_offset = get_thread_index() * kItemsPerThread;
  Pack<T, kItemsPerThread> items{};  // With make_pack, the compiler would also copy the padding bytes of a tuple.
#pragma unroll
  for (int i = 0; i < kItemsPerThread; ++i) {
    const auto index = static_cast<unsigned>(thread_offset + i);
    if (thread_offset + i < n) items[i] = make_operand<T>(load_element(in, index), index);
  }
  T aggregate = items[0];
#pragma unroll
  for (int i = 1; i < kItemsPerThread; ++i) {
    if (thread_offset + i < n) aggregate = combine_values(aggregate, items[i], op);
  }

  // The first iteration reduces the thread aggregates, and the second the warp aggregates. In each, the first
  // `valid_threads` threads of the block hold one.
#pragma unroll 1
  for (int valid_threads = ceil_div(n, kItemsPerThread);; valid_threads = ceil_div(valid_threads, kWarpSize)) {
    aggregate = warp_reduce(aggregate, op, select_min(valid_threads - get_warp_index() * kWarpSize, kWarpSize));
    if (valid_threads <= kWarpSize) break;
    if (get_lane_index() == 0) warp_aggregates[get_warp_index()] = aggregate;
    __syncthreads();
    if (get_warp_index() > 0) return;
    if (get_lane_index() * kWarpSize < valid_threads) aggregate = warp_aggregates[get_lane_index()];
  }
  if (get_thread_index() == 0) store_element(out, 0, n > 0 ? combine_values(init, aggregate, op) : init.value);
}

// Enqueues the reduction of `n` <= kMaxSingleBlockReduceSize<T> elements by one block of the minimum size.
template <View In, View Out, class T, class Op>
void launch_single_block_reduce(In in, std::size_t n, LaunchMode launch_mode, Out out, const OptionalAggregate<T>& init,
                                Op op, cudaStream_t stream) {
  const int block_threads =
      round_up(ceil_div(select_max(static_cast<int>(n), 1), kSingleBlockReduceItemsPerThread<T>), kWarpSize);
  launch_kernel(single_block_reduce_kernel<In, Out, T, Op>, {1, block_threads, stream, launch_mode}, in,
                static_cast<int>(n), out, init, op);
}

// Enqueues a grid that reduces `in` in tiles of `Shape`, and then one block that reduces its block aggregates.
template <class Shape, View In, View Out, class T, class Op>
void launch_two_pass_reduce(In in, const Extent& extent, Out out, const OptionalAggregate<T>& init, Op op,
                            const Execution& execution) {
  constexpr std::size_t kWarpCount = Shape::kBlockThreads / kWarpSize;
  const std::size_t tiles_per_warp =
      ceil_div(extent.get_tile_count<Shape>(), kMaxSingleBlockReduceSize<T> * kWarpCount);
  const std::size_t block_count = ceil_div(extent.get_tile_count<Shape>(), tiles_per_warp * kWarpCount);
  const Scratch scratch(block_count * sizeof(T), execution);
  launch_kernel(reduce_tiles_kernel<Shape, In, T, Op>, {block_count, Shape::kBlockThreads, execution.stream}, in,
                extent, tiles_per_warp, scratch.get_pointer<T>(), op);
  launch_single_block_reduce(PointerView<const T>{scratch.get_pointer<T>()}, block_count,
                             LaunchMode::kProgrammaticDependent, out, init, op, execution.stream);
}

// Enqueues the reduction of `init` and `n` elements of `in` to out[0]. If `n` is 0, the result is init.value.
template <View In, View Out, class T, class Op>
void dispatch_reduce(In in, Out out, std::size_t n, const OptionalAggregate<T>& init, Op op,
                     const Execution& execution) {
  if (n <= kMaxSingleBlockReduceSize<T>)
    return launch_single_block_reduce(in, n, LaunchMode::kDefault, out, init, op, execution.stream);

  if constexpr (kIsExactlyAssociative<T> && In::kAccessWidth >= 8) {
    using WideShape = WidePackReduceShape<In::kAccessWidth>;
    const Extent extent = make_peeled_extent<WideShape>(n, in);
    if (extent.is_aligned) return launch_two_pass_reduce<WideShape>(in, extent, out, init, op, execution);
  }
  using Shape = ReduceShape<T, In::kAccessWidth>;
  launch_two_pass_reduce<Shape>(in, make_reproducible_extent<Shape, T>(n, in), out, init, op, execution);
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to reduce `n` elements. T is the output's element type.
template <class T>
std::size_t reduce_scratch_bytes(std::size_t n) {
  constexpr std::size_t kMaxBlockCount = detail::kMaxSingleBlockReduceSize<T>;
  return n <= kMaxBlockCount ? 0 : kMaxBlockCount * sizeof(T);
}

// Computes out[0] = init op in[0] op ... op in[n - 1] in the output's element type, asynchronously on the stream of
// `execution`. `op` must be associative, and `out` must not overlap `in`.
template <Sequence In, Sequence Out, class Op = Plus>
void reduce(In&& in, Out&& out, std::size_t n, detail::Accumulator<In, Out> init = {}, Op op = {},
            const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, Out, Op>()) {
    dispatch_reduce(make_checked_view(in, n), make_checked_view(out, 1), n,
                    OptionalAggregate<Accumulator<In, Out>>{init, true}, op, execution);
  }
}

}  // namespace prim
