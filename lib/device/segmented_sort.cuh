// Device-wide segmented sort. The length of each segment selects one of three algorithms, on the device:
//
//   short_segments.cuh        up to one tile, in one pass over global memory
//   partitioned_sort.cuh      up to a few million keys in two passes, and longer segments in four
//   segmented_radix_sort.cuh  overflow buckets, and types and sizes without a partition pass, in one pass per key byte
#pragma once

#include <cstddef>
#include <optional>

#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/segmented_sort/partitioned_sort.cuh"
#include "lib/device/segmented_sort/segmented_radix_sort.cuh"
#include "lib/device/segmented_sort/short_segments.cuh"

namespace prim {
namespace detail {

// The scratch layout and the kernel launches of one segmented sort. `Policy` is a policy from tuning.cuh.
template <class Policy, class Bits, class Value>
class SegmentedSort {
  using Shape = Policy::ShortSegmentShape;
  using PartitionedSort = PartitionedSegmentSort<Bits, Value>;

 public:
  static constexpr std::size_t kSharedBytes = sizeof(SegmentedBlockSort<Shape, Bits, kHasValues<Value>>);

  // Plans a sort of `n` items in `segment_count` > 0 segments. Tests lower `max_one_round_size`.
  SegmentedSort(std::size_t n, std::size_t segment_count, const DeviceProperties& device,
                unsigned max_one_round_size = PartitionedSort::kMaxOneRoundSize)
      : key_count_(n),
        segment_count_(segment_count),
        device_(device),
        window_size_(select_window_size<Shape>(n, device.sm_count)),
        window_count_(ceil_div<std::size_t>(n, window_size_)) {
    if (n > Shape::kTileItems || sizeof(Value) > kMaxStagedValueBytes) alternate_layout_.emplace(layout_, n);
    if (n <= Shape::kTileItems) return;
    boundaries_offset_ = layout_.add_array<WindowBoundary>(window_count_ + 1);
    counters_offset_ = layout_.add_array<LongSegmentCounters>(1);
    std::size_t max_long_segments = select_min(n / Shape::kTileItems, segment_count);
    if constexpr (Policy::kHasPartitionPass) {
      if (n <= PartitionedSort::kMaxSize && PartitionedSort::supports_device(device)) {
        partitioned_sort_.emplace(layout_, n, max_long_segments, max_one_round_size);
        // The radix sort also receives the overflow buckets.
        max_long_segments = n / select_min<std::size_t>(Shape::kTileItems, PartitionedSort::kCapacity);
      }
    }
    radix_sort_.emplace(layout_, n, max_long_segments);
  }

  [[nodiscard]] std::size_t scratch_bytes() const { return layout_.total_bytes; }

  // Enqueues an in-place sort of the segments of `keys` and `values` that the view `offsets` defines.
  template <class Key, class Offsets>
  void enqueue_sort(Key* keys, Value* values, Offsets offsets, Order order, const Execution& execution) const {
    const Scratch scratch(scratch_bytes(), execution);
    const SortBuffers<Bits, Value> buffers{reinterpret_cast<Bits*>(keys), values};
    const auto alternate_buffers =
        alternate_layout_ ? alternate_layout_->get_buffers(scratch) : SortBuffers<Bits, Value>{};
    const KeyOrder<Bits> key_order = make_key_order<Key>(order, kHasValues<Value>);
    const ClampedOffsets<Offsets> clamped_offsets{offsets, segment_count_, key_count_};
    const auto sort_short_segments = [&](std::size_t block_count, LaunchMode mode, const WindowBoundary* boundaries,
                                         const LongSegmentQueues<Bits>& queues) {
      launch_kernel(sort_short_segments_kernel<Shape, Bits, Value, Offsets>,
                    {block_count, Shape::kBlockThreads, scratch.stream(), mode, kSharedBytes}, buffers,
                    alternate_buffers.values, clamped_offsets, key_order, window_size_, boundaries, queues);
    };
    if (!radix_sort_) return sort_short_segments(1, LaunchMode::kDefault, nullptr, {});

    auto* const boundaries = scratch.get_pointer<WindowBoundary>(boundaries_offset_);
    auto* const counters = scratch.get_pointer<LongSegmentCounters>(counters_offset_);
    LongSegmentQueues<Bits> queues{.radix_queue = radix_sort_->get_queue(scratch, &counters->radix)};
    if (partitioned_sort_) partitioned_sort_->enable_lists(queues, counters, scratch);
    launch_kernel(find_window_boundaries_kernel<Offsets>,
                  {ceil_div<std::size_t>(window_count_ + 1, kWindowSearchBlockThreads / kWarpSize),
                   kWindowSearchBlockThreads, scratch.stream()},
                  clamped_offsets, window_size_, boundaries, window_count_ + 1, counters);
    sort_short_segments(kBlocksPerWindow * window_count_, LaunchMode::kProgrammaticDependent, boundaries, queues);
    if constexpr (Policy::kHasPartitionPass) {
      if (partitioned_sort_) {
        partitioned_sort_->enqueue_sort(buffers, alternate_buffers, key_order, queues, device_, scratch);
      }
    }
    radix_sort_->enqueue_sort(buffers, alternate_buffers, key_order, queues.radix_queue, device_, scratch.stream());
  }

 private:
  std::size_t key_count_;
  std::size_t segment_count_;
  DeviceProperties device_;
  unsigned window_size_;
  std::size_t window_count_;
  ScratchLayout layout_;
  std::size_t boundaries_offset_ = 0;
  std::size_t counters_offset_ = 0;
  std::optional<AlternateBufferLayout<Bits, Value>> alternate_layout_;
  std::optional<PartitionedSort> partitioned_sort_;
  std::optional<SegmentedRadixSort<typename Policy::RadixShape, Bits, Value>> radix_sort_;
};

// Calls visit(sort) with the SegmentedSort that is selected for `n` items in `segment_count` > 0 segments.
template <class Bits, class Value, class Visit>
auto visit_segmented_sort(std::size_t n, std::size_t segment_count, Visit visit) {
  using SmallSort = SegmentedSort<SmallSegmentedSortPolicy<Bits, Value>, Bits, Value>;
  using LargeSort = SegmentedSort<LargeSegmentedSortPolicy<Bits, Value>, Bits, Value>;
  static_assert(LargeSort::kSharedBytes <= 63 << 10);
  const DeviceProperties device = query_current_device();
  if (n <= SmallSegmentedSortPolicy<Bits, Value>::kMaxSize && device.fits_shared_memory(SmallSort::kSharedBytes)) {
    return visit(SmallSort(n, segment_count, device));
  }
  return visit(LargeSort(n, segment_count, device));
}

template <class Key, class Value, class Offsets>
void dispatch_segmented_sort(Key* keys, Value* values, Offsets& offsets, std::size_t n, std::size_t segment_count,
                             Order order, const Execution& execution) {
  if constexpr (check_offset_type<Offsets>()) {
    if (segment_count == 0) return;
    const auto offset_view = make_checked_view(offsets, segment_count + 1);
    if (n < 2) return;
    visit_segmented_sort<KeyBits<Key>, Value>(
        n, segment_count, [&](const auto& sort) { sort.enqueue_sort(keys, values, offset_view, order, execution); });
  }
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to sort up to `n` keys of type Key in up to `segment_count`
// segments on the current device. For segmented_sort_pairs, pass the value type as Value.
template <class Key, class Value = detail::NoValue>
std::size_t segmented_sort_scratch_bytes(std::size_t n, std::size_t segment_count) {
  using namespace detail;
  using Bits = KeyBits<Key>;
  if (n < 2 || segment_count == 0) return 0;
  const auto compute_bytes = [&](std::size_t max_size) {
    return visit_segmented_sort<Bits, Value>(select_min(n, max_size), segment_count,
                                             [](const auto& sort) { return sort.scratch_bytes(); });
  };
  // The largest input of one algorithm may need more scratch than a slightly larger input.
  return select_max(compute_bytes(SmallSegmentedSortPolicy<Bits, Value>::kMaxSize),
                    compute_bytes(PartitionedSegmentSort<Bits, Value>::kMaxSize), compute_bytes(n));
}

// Sorts keys[offsets[s]] to keys[offsets[s + 1] - 1] in place in `order`, for each s < `segment_count`, asynchronously
// on the stream of `execution`. `offsets` must hold segment_count + 1 non-decreasing integers in [0, n]. Keys are
// ordered as by sort_keys, and those outside all segments are not modified.
template <Sequence Keys, Sequence Offsets, detail::RadixKey Key = detail::ValueType<Keys>>
void segmented_sort_keys(Keys&& keys, Offsets&& offsets, std::size_t n, std::size_t segment_count,
                         Order order = Order::kAscending, const Execution& execution = {}) {
  detail::dispatch_segmented_sort<Key, detail::NoValue>(detail::make_checked_view(keys, n).data, nullptr, offsets, n,
                                                        segment_count, order, execution);
}

// Like segmented_sort_keys, but also applies the permutation to `values`. The sort is stable, and keys are ordered as
// by sort_pairs.
template <Sequence Keys, Sequence Values, Sequence Offsets, detail::RadixKey Key = detail::ValueType<Keys>>
void segmented_sort_pairs(Keys&& keys, Values&& values, Offsets&& offsets, std::size_t n, std::size_t segment_count,
                          Order order = Order::kAscending, const Execution& execution = {}) {
  detail::dispatch_segmented_sort(detail::make_checked_view(keys, n).data, detail::make_checked_view(values, n).data,
                                  offsets, n, segment_count, order, execution);
}

}  // namespace prim
