// Device-wide scans that restart at each run of equal keys. Each block scans one tile in shared memory, and decoupled
// look-back gives it the aggregate of the run that is open at the start of the tile.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/block/look_back.cuh"
#include "lib/block/segmented_tile.cuh"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/segmented/tuning.cuh"

namespace prim {
namespace detail {

template <class T>
using KeyedLookBack = LookBack<FlaggedAggregate<T>>;

// The scan is exclusive if `init` has a value, and otherwise inclusive.
template <class Shape, View Keys, View Values, View Out, class T, class Op, class KeyEqual>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    scan_by_key_kernel(Keys keys, Values values, Out out, Extent extent, OptionalAggregate<T> init, Op op,
                       KeyEqual equal, KeyedLookBack<T> look_back) {
  static_assert(Shape::kWarpCount >= kMaxLookBackLevels);
  __shared__ SharedArray<T, Shape::kTileItems> items;
  __shared__ SharedArray<std::uint8_t, Shape::kTileItems> head_flags;
  const unsigned head_mask = compute_head_mask<Shape>(blockIdx.x, extent, keys, equal, head_flags.data()) |
                             get_padding_mask<Shape>(extent.get_tile<Shape>(blockIdx.x).size());
  stage_values<Shape>(blockIdx.x, extent, values, items.data());
  const auto [thread_prefix, tile_aggregate] =
      block_segmented_scan<Shape::kWarpCount>(scan_blocked_items<Shape>(items.data(), head_mask, op), op);

  wait_for_prerequisite_grid();  // The preceding grid only zeroes the status words.
  const FlaggedOp<Op> segmented_op{op};
  const auto tile_prefix = look_back.compute_exclusive_prefix(blockIdx.x, tile_aggregate, {}, segmented_op);
  // Only the thread's leading items continue a run. The first element is a head, so they always have a prefix.
  const T prefix = combine_values(tile_prefix, thread_prefix, segmented_op).value.value;
  const int leading_count = count_leading_items<Shape>(head_mask);
  if (init.has_value) {
    const T leading_init = leading_count > 0 ? combine_values(init.value, prefix, op) : init.value;
    T preceding_item{};
    update_blocked_items<Shape>(items.data(), [&](int i, const T& item) {
      T result = i < leading_count ? leading_init : init.value;
      if (i > 0 && (head_mask >> i & 1) == 0) result = combine_values(result, preceding_item, op);
      preceding_item = item;
      return result;
    });
  } else if (leading_count > 0) {
    update_blocked_items<Shape>(items.data(), [&](int i, const T& item) {
      return i < leading_count ? combine_values(prefix, item, op) : item;
    });
  }
  __syncwarp();
  visit_vectorized_or_scalar_tile<Shape>(blockIdx.x, extent, [&](const auto& tile) {
    tile.template store<CacheHint::kStreaming>(out,
                                               tile.rebase_to_zero().template load<T>(PointerView<T>{items.data()}));
  });
}

// Enqueues the scan of the runs of `n` elements.
template <View Keys, View Values, View Out, class T, class Op, class KeyEqual>
void launch_scan_by_key(Keys keys, Values values, Out out, std::size_t n, OptionalAggregate<T> init, Op op,
                        KeyEqual equal, const Execution& execution) {
  using Shape = ScanByKeyShape<T, Keys, Values, Out>;
  if (n == 0) return;
  const std::size_t tile_count = Shape::get_tile_count(n);
  const std::size_t status_bytes = KeyedLookBack<T>::get_scratch_bytes(tile_count);
  const Scratch scratch(status_bytes, execution);
  const LaunchMode launch_mode = scratch.enqueue_zero_fill(status_bytes);
  launch_kernel(scan_by_key_kernel<Shape, Keys, Values, Out, T, Op, KeyEqual>,
                {tile_count, Shape::kBlockThreads, execution.stream, launch_mode}, keys, values, out,
                make_extent<Shape>(n, keys, values, out), init, op, equal,
                KeyedLookBack<T>(scratch.get_pointer<StatusWord>(), tile_count));
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to scan `n` elements by key. T is the output's element type.
template <class T>
std::size_t scan_by_key_scratch_bytes(std::size_t n) {
  return detail::KeyedLookBack<T>::get_scratch_bytes(detail::ceil_div(n, detail::kMinSegmentedTileItems<T>));
}

// Computes out[i] = values[h] op ... op values[i] for i < `n` in the output's element type, where h is the first index
// of the run of consecutive `equal` `keys` that contains i. It runs asynchronously on the stream of `execution`. `op`
// must be associative. `out` may be `values`, but must not overlap `keys`.
template <Sequence Keys, Sequence Values, Sequence Out, class Op = Plus, class KeyEqual = Equal>
void inclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, std::size_t n, Op op = {}, KeyEqual equal = {},
                           const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_keyed_types<Keys, Values, Out, Op, KeyEqual>()) {
    launch_scan_by_key(make_checked_view(keys, n), make_checked_view(values, n), make_checked_view(out, n), n,
                       OptionalAggregate<Accumulator<Values, Out>>{}, op, equal, execution);
  }
}

// Like inclusive_scan_by_key, but computes out[i] = init op values[h] op ... op values[i - 1].
template <Sequence Keys, Sequence Values, Sequence Out, class Op = Plus, class KeyEqual = Equal>
void exclusive_scan_by_key(Keys&& keys, Values&& values, Out&& out, std::size_t n,
                           detail::Accumulator<Values, Out> init = {}, Op op = {}, KeyEqual equal = {},
                           const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_keyed_types<Keys, Values, Out, Op, KeyEqual>()) {
    launch_scan_by_key(make_checked_view(keys, n), make_checked_view(values, n), make_checked_view(out, n), n,
                       OptionalAggregate<Accumulator<Values, Out>>{init, true}, op, equal, execution);
  }
}

}  // namespace prim
