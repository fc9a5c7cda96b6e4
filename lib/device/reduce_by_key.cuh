// Device-wide reduction of runs of equal keys. Each block reduces the runs within one tile, and decoupled look-back
// gives it the number of preceding runs and the aggregate of the run that is open at the start of the tile.
//
// A block issues no memory traffic while it waits for its predecessors. A tile with few runs therefore does not wait:
// it stages its runs in scratch memory and exits. The last tile of every 32, which has to wait for its siblings in the
// look-back tree in any case, writes their staged runs to the output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lib/block/look_back.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/block/segmented_tile.cuh"
#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/segmented/run_writer.cuh"
#include "lib/device/segmented/tuning.cuh"

namespace prim {
namespace detail {

// The values of run_length_encode, which are all 1. A run's sum is the distance between two heads, so it needs no scan.
using UnitValues = GeneratedView<std::size_t, ConstantGenerator<std::size_t>>;
struct AddRunLengths : Plus {};

template <class Shape, View Values, class T, class Writer, class KeyEqual>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    reduce_by_key_kernel(Values values, Extent extent, Writer writer, KeyEqual equal, std::size_t* count,
                         RunScratch<T> scratch) {
  static_assert(Shape::kWarpCount >= kMaxLookBackLevels);
  constexpr bool kHasValues = !std::is_same_v<decltype(writer.op), AddRunLengths>;
  __shared__ SharedArray<T, kHasValues ? Shape::kTileItems : 1> items;
  // The offsets overwrite the flags, after the barriers of block_exclusive_sum.
  __shared__ SharedArray<std::uint16_t, Shape::kTileItems> head_offsets;
  auto* const head_flags = reinterpret_cast<std::uint8_t*>(head_offsets.data());
  const unsigned tile_index = blockIdx.x;

  const int size = extent.get_tile<Shape>(tile_index).size();
  unsigned head_mask = compute_head_mask<Shape>(tile_index, extent, writer.keys, equal, head_flags);
  if constexpr (kHasValues) {
    stage_values<Shape>(tile_index, extent, values, items.data());
    reduce_tile_segments<Shape>(items.data(), size, head_mask, writer.op);
  }
  const ScanResult<unsigned> head_scan =
      block_exclusive_sum<Shape::kWarpCount>(static_cast<unsigned>(__popc(head_mask)));
  for (unsigned rank = head_scan.exclusive_prefix.value; head_mask != 0; head_mask &= head_mask - 1) {
    head_offsets[rank++] =
        static_cast<std::uint16_t>(get_thread_index() * kBlockedItems<Shape> + __ffs(static_cast<int>(head_mask)) - 1);
  }
  __syncthreads();

  // Returns the reduction of the items before offset `end` that follow the tile's first `preceding_heads` heads.
  const auto get_run_value = [&](int preceding_heads, int end) -> T {
    if constexpr (kHasValues) {
      return items[select_max(end - 1, 0)];
    } else {
      return static_cast<T>(end - (preceding_heads > 0 ? head_offsets[preceding_heads - 1] : 0));
    }
  };
  const auto get_boundary = [&](int i) { return RunBoundary<T>{get_run_value(i, head_offsets[i]), head_offsets[i]}; };
  const auto head_count = static_cast<int>(head_scan.aggregate);
  const CountedAggregate<T> tile_aggregate{get_run_value(head_count, size), head_scan.aggregate};

  const bool is_last_tile = tile_index == gridDim.x - 1;
  const bool is_last_sibling = is_last_tile || (tile_index + 1) % kWarpSize == 0;
  if (!is_last_sibling && scratch.can_stage(head_scan.aggregate)) {
    if (get_warp_index() > 0) return;
    wait_for_prerequisite_grid();
    for (int i = get_lane_index(); i < head_count; i += kWarpSize)
      scratch.get_staged_boundaries(tile_index)[i] = get_boundary(i);
    __syncwarp();
    if (get_lane_index() > 0) return;
    if (head_count > 0) __threadfence();
    return scratch.look_back.publish_aggregate(tile_index, tile_aggregate);
  }

  const CountedOp<decltype(writer.op)> segmented_op{writer.op};
  const auto prefix = writer.template write_boundaries<Shape::kBlockThreads, kBlockedItems<Shape>>(
      get_thread_index(), std::size_t{tile_index} * Shape::kTileItems, head_count, get_boundary, [&] {
        wait_for_prerequisite_grid();  // The preceding grid only zeroes the status words.
        return scratch.look_back.compute_exclusive_prefix(tile_index, tile_aggregate, {}, segmented_op);
      });
  if (is_last_tile && get_thread_index() == 0) {
    const auto [last_value, run_count] = combine_values(prefix, tile_aggregate, segmented_op);
    if (run_count > 0) store_element(writer.out_values, run_count - 1, last_value);
    *count = run_count;
  }
  if (is_last_sibling && scratch.staging_capacity > 0) write_staged_boundaries<Shape>(tile_index, scratch, writer);
}

// The scratch layout for `tile_count` tiles that stage `boundary_count` boundaries in total.
template <class T>
struct RunScratchLayout : ScratchLayout {
  RunScratchLayout(std::size_t tile_count, std::size_t boundary_count)
      : ScratchLayout{LookBack<CountedAggregate<T>>::get_scratch_bytes(tile_count)},
        status_bytes(total_bytes),
        boundaries_offset(add_array<RunBoundary<T>>(boundary_count)) {}

  std::size_t status_bytes;
  std::size_t boundaries_offset;
};

// Enqueues the reduction of the runs of `n` elements in T, in tiles of `Shape`.
template <class Shape, class T, View Values, class Writer, class KeyEqual>
void launch_reduce_by_key(Values values, Writer writer, std::size_t* count, std::size_t n, KeyEqual equal,
                          unsigned staging_capacity, const Execution& execution) {
  // An empty input still needs one block, which writes `count`.
  const std::size_t tile_count = select_max(Shape::get_tile_count(n), std::size_t{1});
  const RunScratchLayout<T> layout(tile_count, (tile_count - 1) * staging_capacity);
  const Scratch scratch(layout.total_bytes, execution);
  const LaunchMode launch_mode = scratch.enqueue_zero_fill(layout.status_bytes);
  launch_kernel(reduce_by_key_kernel<Shape, Values, T, Writer, KeyEqual>,
                {tile_count, Shape::kBlockThreads, execution.stream, launch_mode}, values,
                make_extent<Shape>(n, writer.keys, values), writer, equal, count,
                RunScratch<T>{{scratch.get_pointer<StatusWord>(), tile_count},
                              scratch.get_pointer<RunBoundary<T>>(layout.boundaries_offset),
                              staging_capacity});
}

// Enqueues the reduction of the runs of `n` elements in T, with the tile shape that is selected for the views.
template <class T, View Keys, View Values, View OutKeys, View OutValues, class Op, class KeyEqual>
void dispatch_reduce_by_key(Keys keys, Values values, OutKeys out_keys, OutValues out_values, std::size_t* count,
                            std::size_t n, Op op, KeyEqual equal, const Execution& execution,
                            const DeviceProperties& device = query_current_device()) {
  using Shape =
      std::conditional_t<std::is_same_v<Op, AddRunLengths>, RunLengthShape<Keys>, ReduceByKeyShape<T, Keys, Values>>;
  // If all blocks are resident at once, waiting delays no loads.
  const bool should_stage = Shape::get_tile_count(n) > device.sm_count * Shape::kMinBlocksPerSm;
  launch_reduce_by_key<Shape, T>(values, RunWriter<Keys, OutKeys, OutValues, Op>{keys, out_keys, out_values, op}, count,
                                 n, equal, should_stage ? kStagingCapacity<Shape> : 0, execution);
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to reduce `n` elements by key. T is the element type of
// `out_values`.
template <class T>
std::size_t reduce_by_key_scratch_bytes(std::size_t n) {
  using namespace detail;
  if (n <= kMinSegmentedTileItems<T>) return 0;
  return RunScratchLayout<T>(ceil_div(n, kMinSegmentedTileItems<T>), n / kMinStagedRunLength).total_bytes;
}

// Returns a scratch size in bytes that is sufficient to run-length encode `n` elements.
inline std::size_t run_length_encode_scratch_bytes(std::size_t n) {
  return reduce_by_key_scratch_bytes<std::size_t>(n);
}

// For each run of consecutive `equal` keys among the first `n` `keys`, appends the run's first key to `out_keys`, and
// the reduction of its `values` by `op`, in the element type of `out_values`, to `out_values`. Writes the number of
// runs to `*count`, which is in device memory. It runs asynchronously on the stream of `execution`. `op` must be
// associative, and no output may overlap an input.
template <Sequence Keys, Sequence Values, Sequence OutKeys, Sequence OutValues, class Op = Plus, class KeyEqual = Equal>
void reduce_by_key(Keys&& keys, Values&& values, OutKeys&& out_keys, OutValues&& out_values, std::size_t* count,
                   std::size_t n, Op op = {}, KeyEqual equal = {}, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<Keys, OutKeys>()) {
    if constexpr (check_keyed_types<Keys, Values, OutValues, Op, KeyEqual>()) {
      dispatch_reduce_by_key<Accumulator<Values, OutValues>>(make_checked_view(keys, n), make_checked_view(values, n),
                                                             make_view(out_keys), make_view(out_values), count, n, op,
                                                             equal, execution);
    }
  }
}

// For each run of consecutive `equal` elements among the first `n` of `in`, appends the run's first element to
// `out_values` and its length to `out_lengths`. Writes the number of runs to `*count`, which is in device memory. It
// runs asynchronously on the stream of `execution`. No output may overlap `in`.
template <Sequence In, Sequence OutValues, Sequence OutLengths, class KeyEqual = Equal>
void run_length_encode(In&& in, OutValues&& out_values, OutLengths&& out_lengths, std::size_t* count, std::size_t n,
                       KeyEqual equal = {}, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, OutValues>()) {
    if constexpr (check_keyed_types<In, UnitValues, OutLengths, Plus, KeyEqual>()) {
      dispatch_reduce_by_key<std::size_t>(make_checked_view(in, n), UnitValues{{1}}, make_view(out_values),
                                          make_view(out_lengths), count, n, AddRunLengths{}, equal, execution);
    }
  }
}

}  // namespace prim
