// Device-wide sort by a comparator: a multiway merge sort. One kernel sorts each tile. Each later pass merges up to 16
// runs at once, so it does the work of four passes of a two-way merge sort with the memory traffic of one.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/radix_key.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/comparison_sort/multiway_merge.cuh"
#include "lib/device/comparison_sort/multiway_partition.cuh"
#include "lib/device/comparison_sort/tile_sort.cuh"
#include "lib/device/comparison_sort/tuning.cuh"

namespace prim {
namespace detail {

// The scratch of a comparison sort of up to `n` items. A single tile needs none.
template <class Shape, class Key, class Value>
struct ComparisonSortLayout {
  ScratchLayout layout;
  AlternateBufferLayout<Key, Value> alternate;
  std::size_t splits_offset = 0;

  explicit ComparisonSortLayout(std::size_t n) : alternate(layout, n > Shape::kCapacity ? n : 0) {
    if (Shape::kMaxFanIn == 2 || n <= Shape::kCapacity) return;
    // A pass has one boundary for each full tile and up to two more for each group, each with one split for each run.
    const std::size_t tile_count = ceil_div(n, std::size_t{get_multiway_tile_size<Shape>(Shape::kMaxFanIn)});
    splits_offset = layout.add_array<std::size_t>(Shape::kMaxFanIn * tile_count + 2 * (tile_count + Shape::kMaxFanIn));
  }
};

// Enqueues an in-place sort of the `n` >= 1 items of `buffers`.
template <class Shape, class Key, class Value, class Compare>
void run_comparison_sort(SortBuffers<Key, Value> buffers, std::size_t n, const Compare& less,
                         const Execution& execution) {
  const ComparisonSortLayout<Shape, Key, Value> layout(n);
  const Scratch scratch(layout.layout.total_bytes, execution);
  const std::size_t run_count = ceil_div(n, std::size_t{Shape::kCapacity});
  auto level_count = static_cast<int>(std::bit_width(run_count - 1));
  int pass_count = ceil_div(level_count, std::countr_zero(unsigned{Shape::kMaxFanIn}));

  // The passes alternate between the buffers, and the last one writes to `buffers`.
  const auto get_buffers = [&](int remaining_passes) {
    return remaining_passes % 2 == 0 ? buffers : layout.alternate.get_buffers(scratch);
  };
  launch_kernel(merge_sort_tiles_kernel<Shape, Key, Value, Compare>,
                {run_count, Shape::kBlockThreads, execution.stream, LaunchMode::kDefault, Shape::kSharedBytes}, buffers,
                get_buffers(pass_count), n, MergeItemLess<Compare>{less});
  for (std::size_t run_size = Shape::kCapacity; pass_count > 0; --pass_count) {
    const int pass_levels = level_count / pass_count;
    const int fan_in = 1 << pass_levels;
    const MultiwayMergePass pass(n, run_size, fan_in, get_multiway_tile_size<Shape>(fan_in));
    auto* const splits = scratch.get_pointer<std::size_t>(layout.splits_offset);
    if constexpr (Shape::kMaxFanIn > 2) {
      // A programmatic dependent launch would concentrate this grid on the first multiprocessors that become idle.
      launch_kernel(partition_runs_kernel<Key, Compare>,
                    {ceil_div(pass.get_split_count(), std::size_t{kMultiwayPartitionBlockThreads}),
                     kMultiwayPartitionBlockThreads, execution.stream},
                    get_buffers(pass_count).keys, splits, pass.get_split_count(), pass, less);
    }
    launch_kernel(merge_runs_kernel<Shape, Key, Value, Compare>,
                  {pass.get_tile_count(), Shape::kBlockThreads, execution.stream, LaunchMode::kProgrammaticDependent,
                   Shape::kSharedBytes},
                  get_buffers(pass_count), get_buffers(pass_count - 1), splits, pass, MergeItemLess<Compare>{less});
    level_count -= pass_levels;
    run_size = pass.get_group_size();
  }
}

// Enqueues an in-place sort of the `n` items of `buffers` with the block shape that suits `n` and `device`.
template <class Key, class Value, class Compare>
void dispatch_comparison_sort(SortBuffers<Key, Value> buffers, std::size_t n, const Compare& less,
                              const Execution& execution, const DeviceProperties& device = query_current_device()) {
  using Item = MergeItem<Key, Value>;
  if (n < 2) return;
  if (n > device.sm_count * kMaxLowLatencyBytesPerSm / sizeof(Item)) {
    run_comparison_sort<HighThroughputMergeShape<Item>>(buffers, n, less, execution);
  } else {
    run_comparison_sort<LowLatencyMergeShape<Item>>(buffers, n, less, execution);
  }
}

template <class S>
constexpr bool check_sort_array() {
  constexpr bool kIsArray = std::is_same_v<ViewType<S>, PointerView<ValueType<S>>>;
  constexpr bool kIsSizeSupported = sizeof(ValueType<S>) <= 64;
  static_assert(kIsArray, "prim: a sort needs writable arrays; this sequence is const, or a view");
  static_assert(!kIsArray || kIsSizeSupported, "prim: a sort by a comparator supports elements of up to 64 bytes");
  return kIsArray && kIsSizeSupported;
}

template <class Key>
constexpr bool check_less_operator() {
  constexpr bool kHasOperator = is_invocable<Less, Key, Key>();
  static_assert(kHasOperator, "prim: the keys have no operator<; pass a comparator");
  return kHasOperator;
}

// Excludes the calls that sort.cuh handles, whose third argument is an Order.
template <class Compare, class Keys>
concept SortComparator = !(RadixKey<ValueType<Keys>> && std::is_convertible_v<Compare, Order>);

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to sort up to `n` keys of type Key by a comparator. For
// sort_pairs, pass the value type as Value.
template <class Key, class Value = detail::NoValue>
std::size_t comparison_sort_scratch_bytes(std::size_t n) {
  using namespace detail;
  using Item = MergeItem<Key, Value>;
  return select_max(ComparisonSortLayout<LowLatencyMergeShape<Item>, Key, Value>(n).layout.total_bytes,
                    ComparisonSortLayout<HighThroughputMergeShape<Item>, Key, Value>(n).layout.total_bytes);
}

// Sorts the first `n` elements of `keys` in place by the strict weak ordering `less`, asynchronously on the stream of
// `execution`. The order of equivalent keys is unspecified.
template <Sequence Keys, detail::SortComparator<Keys> Compare>
void sort_keys(Keys&& keys, std::size_t n, Compare less, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_sort_array<Keys>()) {
    if constexpr (check_comparator<Compare, ValueType<Keys>>()) {
      dispatch_comparison_sort<ValueType<Keys>, NoValue>({make_checked_view(keys, n).data, nullptr}, n, less,
                                                         execution);
    }
  }
}

// Sorts the first `n` elements of `keys` in place by the strict weak ordering `less`, asynchronously on the stream of
// `execution`, and applies the same permutation to `values`. The sort is stable.
template <Sequence Keys, Sequence Values, detail::SortComparator<Keys> Compare>
void sort_pairs(Keys&& keys, Values&& values, std::size_t n, Compare less, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_sort_array<Keys>()) {
    if constexpr (check_sort_array<Values>()) {
      if constexpr (check_comparator<Compare, ValueType<Keys>>()) {
        dispatch_comparison_sort<ValueType<Keys>, ValueType<Values>>(
            {make_checked_view(keys, n).data, make_checked_view(values, n).data}, n, less, execution);
      }
    }
  }
}

// Without a comparator, keys that are not integers, floats or doubles are sorted by their operator<.
template <Sequence Keys>
  requires(!detail::RadixKey<detail::ValueType<Keys>>)
void sort_keys(Keys&& keys, std::size_t n) {
  if constexpr (detail::check_less_operator<detail::ValueType<Keys>>()) prim::sort_keys(keys, n, Less{});
}

template <Sequence Keys, Sequence Values>
  requires(!detail::RadixKey<detail::ValueType<Keys>>)
void sort_pairs(Keys&& keys, Values&& values, std::size_t n) {
  if constexpr (detail::check_less_operator<detail::ValueType<Keys>>()) prim::sort_pairs(keys, values, n, Less{});
}

}  // namespace prim
