// Device-wide scan. Each block scans one tile in registers, obtains the tile's exclusive prefix by decoupled look-back,
// and writes the tile.
//
// A block issues no memory traffic while it waits for its predecessors, which costs about 20% of the throughput. For
// a large input, every other block is therefore a prefetch block. It runs a few megabytes ahead, loads its tile into
// L2, and only publishes the tile aggregate. The block that later scans the tile hits in L2, and does not have to wait.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/block/look_back.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/core/device_properties.h"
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

enum class ScanKind : std::uint8_t { kInclusive, kExclusive };

template <class T, class Op>
struct ScanParameters {
  OptionalAggregate<T> init;
  Op op;
  LookBack<T> look_back;
};

// Reduces `tile` of `in`, which loads it into L2, and publishes the aggregate for `tile_index`. All threads of the
// block must call it.
template <class Shape, class Tile, View In, class T, class Op>
__device__ void prefetch_tile(const Tile& tile, unsigned tile_index, const In& in, const ScanParameters<T, Op>& scan) {
  OptionalAggregate<T> warp_aggregate;
  reduce_tile(tile, in, warp_aggregate, scan.op);
  const T tile_aggregate =
      reduce_warp_aggregates<Shape::kWarpCount>(warp_aggregate.value, tile.get_valid_warp_count(), scan.op);
  if (get_thread_index() != 0) return;
  wait_for_prerequisite_grid();
  // An in-place scan overwrites the tile only after it has read this aggregate, which depends on every load of the
  // tile. The dependency orders those loads before the overwrite without a fence.
  scan.look_back.publish_aggregate(tile_index, tile_aggregate);
}

// Scans `tile` of `in` into `out`. If `is_prefetched`, prefetch blocks publish the tile aggregates, and otherwise this
// function publishes that of `tile_index`. All threads of the block must call it.
template <ScanKind Kind, class Shape, class Tile, View In, View Out, class T, class Op>
__device__ void scan_tile(const Tile& tile, unsigned tile_index, bool is_prefetched, const In& in, const Out& out,
                          const ScanParameters<T, Op>& scan) {
  const auto& [init, op, look_back] = scan;
  auto items = tile.template load<T, CacheHint::kStreaming>(in);
  wait_for_prerequisite_grid();  // The preceding grid only zeroes the status words, so the loads need not wait.
  if (is_prefetched) look_back.load_predecessors(tile_index, op);

  // pack_prefixes[row] is the warp-local exclusive prefix of this thread's pack in `row`. It is undefined for row 0 of
  // lane 0.
  Pack<T, Shape::kRowsPerThread> pack_prefixes;
  OptionalAggregate<T> warp_aggregate;
#pragma unroll
  for (int row = 0; row < Shape::kRowsPerThread; ++row) {
    // Scans the pack in place. In a partial pack, the aggregate is propagated to the last item.
#pragma unroll
    for (int item = 1; item < Shape::kVectorWidth; ++item) {
      items[row][item] =
          tile.is_valid(row, item) ? combine_values(items[row][item - 1], items[row][item], op) : items[row][item - 1];
    }
    const ScanResult<T> row_scan = warp_scan(items[row][Shape::kVectorWidth - 1], op, tile.get_valid_lane_count(row));
    pack_prefixes[row] = combine_values(warp_aggregate, row_scan.exclusive_prefix, op).value;
    warp_aggregate = combine_values(warp_aggregate,
                                    OptionalAggregate<T>{row_scan.aggregate, tile.get_valid_lane_count(row) > 0}, op);
  }

  const ScanResult<T> block_scan =
      scan_warp_aggregates<Shape::kWarpCount>(warp_aggregate.value, tile.get_valid_warp_count(), op);
  const OptionalAggregate<T> tile_prefix =
      is_prefetched ? look_back.combine_predecessors(init, op)
                    : look_back.compute_exclusive_prefix(tile_index, block_scan.aggregate, init, op);
  const OptionalAggregate<T> warp_prefix = combine_values(tile_prefix, block_scan.exclusive_prefix, op);

#pragma unroll
  for (int row = 0; row < Shape::kRowsPerThread; ++row) {
    if (tile.get_valid_lane_count(row) == 0) break;
    const OptionalAggregate<T> pack_prefix = combine_values(
        warp_prefix, OptionalAggregate<T>{pack_prefixes[row], tile.is_valid(row) && (row > 0 || get_lane_index() > 0)},
        op);
    tile.template store_row<CacheHint::kStreaming>(
        out, row, make_pack<T, Shape::kVectorWidth>([&](int item) {
          const int last_item = Kind == ScanKind::kInclusive ? item : item - 1;
          return last_item < 0 || !tile.is_valid(row, item)
                     ? pack_prefix.value
                     : combine_values(pack_prefix, items[row][select_max(last_item, 0)], op);
        }));
  }
}

// The first `prefetch_distance_tiles` blocks prefetch, the last `prefetch_distance_tiles` blocks scan, and the blocks
// between them alternate. If `prefetch_distance_tiles` is 0, all blocks scan.
template <ScanKind Kind, class Shape, bool CanPrefetch, View In, View Out, class T, class Op>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    scan_kernel(In in, Out out, Extent extent, ScanParameters<T, Op> scan, unsigned prefetch_distance_tiles) {
  static_assert(Shape::kWarpCount >= kMaxLookBackLevels);
  unsigned tile_index = blockIdx.x;
  if (CanPrefetch && prefetch_distance_tiles > 0) {
    const bool is_in_tail = tile_index >= gridDim.x - prefetch_distance_tiles;
    const bool is_prefetch_block =
        tile_index < prefetch_distance_tiles || (!is_in_tail && (tile_index - prefetch_distance_tiles) % 2 == 0);
    if (is_prefetch_block) {
      tile_index = tile_index < prefetch_distance_tiles ? tile_index : (tile_index + prefetch_distance_tiles) / 2;
      return visit_tile<Shape>(tile_index, extent,
                               [&](const auto& tile) { prefetch_tile<Shape>(tile, tile_index, in, scan); });
    }
    tile_index = is_in_tail ? tile_index - gridDim.x / 2 : (tile_index - prefetch_distance_tiles) / 2;
  }
  visit_tile<Shape>(tile_index, extent, [&](const auto& tile) {
    scan_tile<Kind, Shape>(tile, tile_index, CanPrefetch && prefetch_distance_tiles > 0, in, out, scan);
  });
}

// Enqueues the scan of `n` > 0 elements of `in`, in tiles of `Shape`.
template <ScanKind Kind, class Shape, bool CanPrefetch, View In, View Out, class T, class Op>
void launch_scan(In in, Out out, std::size_t n, OptionalAggregate<T> init, Op op, std::size_t prefetch_distance_tiles,
                 const Execution& execution) {
  const Extent extent = make_reproducible_extent<Shape, T>(n, in, out);
  const std::size_t tile_count = extent.get_tile_count<Shape>();
  const Scratch scratch(LookBack<T>::get_scratch_bytes(tile_count), execution);
  const LaunchMode launch_mode = scratch.enqueue_zero_fill(LookBack<T>::get_scratch_bytes(tile_count));
  launch_kernel(
      scan_kernel<Kind, Shape, CanPrefetch, In, Out, T, Op>,
      {prefetch_distance_tiles > 0 ? 2 * tile_count : tile_count, Shape::kBlockThreads, execution.stream, launch_mode},
      in, out, extent, ScanParameters<T, Op>{init, op, {scratch.get_pointer<StatusWord>(), tile_count}},
      static_cast<unsigned>(prefetch_distance_tiles));
}

// Enqueues the scan of `n` elements of `in`, with the tile shape and prefetch distance that are selected for `device`.
template <ScanKind Kind, View In, View Out, class T, class Op>
void dispatch_scan(In in, Out out, std::size_t n, OptionalAggregate<T> init, Op op, const Execution& execution,
                   const DeviceProperties& device = query_current_device()) {
  constexpr int kVectorWidth = select_min(In::kAccessWidth, Out::kAccessWidth);
  using SmallShape = SmallScanShape<T, kVectorWidth>;
  using LargeShape = ScanShape<T, kVectorWidth, In::kStoredBytes>;
  if (n == 0) return;
  if (SmallShape::get_tile_count(n) <= kMaxSmallScanTilesPerSm * device.sm_count) {
    return launch_scan<Kind, SmallShape, false>(in, out, n, init, op, 0, execution);
  }
  // Prefetching reads `in` twice, which is efficient only with vectorized loads.
  constexpr bool kCanPrefetch = In::kAccessWidth > 1;
  const bool is_aligned = make_reproducible_extent<LargeShape, T>(n, in, out).is_aligned;
  const std::size_t prefetch_distance_tiles =
      kCanPrefetch ? compute_prefetch_distance<LargeShape>(n, In::kStoredBytes, is_aligned, device) : 0;
  launch_scan<Kind, LargeShape, kCanPrefetch>(in, out, n, init, op, prefetch_distance_tiles, execution);
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to scan `n` elements. T is the output's element type.
template <class T>
std::size_t scan_scratch_bytes(std::size_t n) {
  return detail::LookBack<T>::get_scratch_bytes(n > detail::kMinScanTileItems ? n / detail::kMinScanTileItems + 2 : 1);
}

// Computes out[i] = in[0] op ... op in[i] for i < `n` in the output's element type, asynchronously on the stream of
// `execution`. `op` must be associative. `out` may be `in`.
template <Sequence In, Sequence Out, class Op = Plus>
void inclusive_scan(In&& in, Out&& out, std::size_t n, Op op = {}, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, Out, Op>()) {
    dispatch_scan<ScanKind::kInclusive>(make_checked_view(in, n), make_checked_view(out, n), n,
                                        OptionalAggregate<Accumulator<In, Out>>{}, op, execution);
  }
}

// Computes out[i] = init op in[0] op ... op in[i - 1] for i < `n` in the output's element type, asynchronously on the
// stream of `execution`. `op` must be associative. `out` may be `in`.
template <Sequence In, Sequence Out, class Op = Plus>
void exclusive_scan(In&& in, Out&& out, std::size_t n, detail::Accumulator<In, Out> init = {}, Op op = {},
                    const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, Out, Op>()) {
    dispatch_scan<ScanKind::kExclusive>(make_checked_view(in, n), make_checked_view(out, n), n,
                                        OptionalAggregate<Accumulator<In, Out>>{init, true}, op, execution);
  }
}

}  // namespace prim
