// Sorts the segments that fit in one tile, and lists the others. The input is divided into windows of equal size. Each
// block sorts all segments that start in its window at once, so its work does not depend on their lengths.
#pragma once

#include <cstddef>

#include "lib/block/block_store.cuh"
#include "lib/block/segmented_block_sort.cuh"
#include "lib/device/segmented_sort/segment_queues.cuh"
#include "lib/device/segmented_sort/tuning.cuh"
#include "lib/device/sort/tile_sort.cuh"

namespace prim::detail {

inline constexpr unsigned kBlocksPerWindow = 2;

// The first segment that starts at or after the beginning of a window, or the end of the last segment.
struct WindowBoundary {
  std::size_t segment_index;
  std::size_t offset;
  std::size_t previous_offset;  // The offset of the preceding segment.
};

// The caller's offsets, clamped to `n` so that invalid offsets cause no out-of-bounds access.
template <class Offsets>
struct ClampedOffsets {
  Offsets view;
  std::size_t segment_count;
  std::size_t n;

  __device__ std::size_t operator[](std::size_t index) const {
    return select_min(static_cast<std::size_t>(load_element(view, index)), n);
  }

  [[nodiscard]] __device__ WindowBoundary make_boundary(std::size_t index) const {
    return {index, (*this)[index], (*this)[index > 0 ? index - 1 : 0]};
  }
};

// Each warp finds one of the `boundary_count` `boundaries`. The kernel also zeroes `counters`.
template <class Offsets>
__global__ void __launch_bounds__(kWindowSearchBlockThreads)
    find_window_boundaries_kernel(ClampedOffsets<Offsets> offsets, std::size_t window_size, WindowBoundary* boundaries,
                                  std::size_t boundary_count, LongSegmentCounters* counters) {
  wait_for_prerequisite_grid();
  if (blockIdx.x == 0 && get_thread_index() == 0) *counters = {};
  const std::size_t index = (std::size_t{blockIdx.x} * kWindowSearchBlockThreads + threadIdx.x) / kWarpSize;
  if (index >= boundary_count) return;
  const std::size_t segment_index =
      warp_find_partition_point(std::size_t{0}, offsets.segment_count,
                                [&](std::size_t segment) { return offsets[segment] < index * window_size; });
  if (get_lane_index() == 0) boundaries[index] = offsets.make_boundary(segment_index);
}

// The segments [first_segment, end_segment), which hold the items [offset, end_offset).
struct SegmentBatch {
  std::size_t offset;
  std::size_t end_offset;
  std::size_t first_segment;
  std::size_t end_segment;

  [[nodiscard]] __device__ std::size_t size() const { return end_offset - offset; }
};

// Marks the segments of `batch` in `heads`, and returns an upper bound on their lengths. All threads must call it.
template <class Shape, class Offsets>
__device__ unsigned mark_segments(SegmentHeads<Shape>& heads, const ClampedOffsets<Offsets>& offsets,
                                  const SegmentBatch& batch) {
  const auto size = static_cast<unsigned>(batch.size());
  const auto load_index = [&](std::size_t segment) {
    return select_min(static_cast<unsigned>(load_element(offsets.view, segment)) - static_cast<unsigned>(batch.offset),
                      size);
  };
  heads.clear(static_cast<int>(size));
  unsigned max_length = 0;
  if (batch.end_segment - batch.first_segment <= kMaxSegmentsPerItem * Shape::kTileItems) {
    const auto segment_count = static_cast<unsigned>(batch.end_segment - batch.first_segment);
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < segment_count; i += Shape::kBlockThreads) {
      const unsigned head = load_index(batch.first_segment + i);
      max_length = select_max(max_length, load_index(batch.first_segment + i + 1) - head);
      heads.mark_head(head);
    }
  } else {
    max_length = size;
    for (unsigned index = threadIdx.x; index < size; index += Shape::kBlockThreads) {
      heads.mark_head(load_index(find_partition_point(
          batch.first_segment, batch.end_segment, [&](std::size_t segment) { return load_index(segment) < index; })));
    }
  }
  return heads.finish_marking(max_length);
}

// Replaces each item of `tile` in `buffers` with the item at its index in `source_indices`, through a copy in
// `staging`. All threads must call it. It begins with a barrier.
template <class Shape, class Bits, class Value>
__device__ void permute_tile(const Tile<Shape, false>& tile, const HalfWords<Shape::kRowsPerThread>& source_indices,
                             const SortBuffers<Bits, Value>& buffers, const SortBuffers<Bits, Value>& staging) {
  __syncthreads();
  tile.for_each_item([&](int row, int /*item*/) {
    const int index = tile.get_pack_offset(row);
    staging.keys[index] = buffers.keys[index];
    staging.values[index] = buffers.values[index];
  });
  __syncthreads();
  tile.for_each_item([&](int row, int /*item*/) {
    const int index = tile.get_pack_offset(row);
    buffers.keys[index] = staging.keys[source_indices[row]];
    buffers.values[index] = staging.values[source_indices[row]];
  });
}

// Sorts each segment of `batch`, which must fit in a tile, in place in `buffers`. Values of more than
// kMaxStagedValueBytes are staged in the same range of `alternate_values`. All threads must call it.
template <class Shape, class Bits, class Value, class Offsets>
__device__ void sort_batch(const SegmentBatch& batch, SortBuffers<Bits, Value> buffers, Value* alternate_values,
                           const ClampedOffsets<Offsets>& offsets, const KeyOrder<Bits>& order) {
  auto& block_sort = *get_dynamic_shared_memory<SegmentedBlockSort<Shape, Bits, kHasValues<Value>>>();
  const Tile<Shape, false> tile(0, static_cast<int>(batch.size()), false);
  buffers = buffers.add_offset(batch.offset);
  SortItems<Shape, Bits, NoValue> items;
  items.load_tile(tile, {buffers.keys, nullptr});
  const unsigned max_length = mark_segments(block_sort.heads(), offsets, batch);
  items.encode_keys(order.codec);
  if constexpr (kHasValues<Value>) {
#pragma unroll
    for (auto& key : items.keys.items) key = order.equivalence.canonicalize_key(key);
  }
  block_sort.sort_tile(tile, items.keys, order.codec, max_length);

  if constexpr (kHasValues<Value>) {
    // The sorted keys are canonical, so the original keys are permuted like the values.
    HalfWords<Shape::kRowsPerThread> source_indices;
    tile.for_each_item([&](int row, int /*item*/) {
      source_indices.set_bits(row, block_sort.get_item(tile.get_pack_offset(row)).source_index);
    });
    static_assert(sizeof(block_sort) >= Shape::kTileItems * (sizeof(Bits) + kMaxStagedValueBytes));
    auto* const staged_keys = get_dynamic_shared_memory<Bits>();
    auto* const staged_values = sizeof(Value) <= kMaxStagedValueBytes
                                    ? reinterpret_cast<Value*>(staged_keys + Shape::kTileItems)
                                    : alternate_values + batch.offset;
    permute_tile(tile, source_indices, buffers, {staged_keys, staged_values});
  } else {
    store_range<Shape::kBlockThreads>(buffers.keys, tile.size(),
                                      [&](int rank) { return order.codec.decode_key(block_sort.get_item(rank)); });
  }
}

// Block 2i sorts the segments that start in window i. If they exceed a tile, it leaves the last one to block 2i + 1,
// which sorts it, or appends it to `queues` if it exceeds a tile by itself. One block with a loop would spill
// registers. If the whole input fits in one tile, `boundaries` is nullptr and the grid has one block.
template <class Shape, class Bits, class Value, class Offsets>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    sort_short_segments_kernel(SortBuffers<Bits, Value> buffers, Value* alternate_values,
                               ClampedOffsets<Offsets> offsets, KeyOrder<Bits> order, unsigned window_size,
                               const WindowBoundary* boundaries, LongSegmentQueues<Bits> queues) {
  const unsigned window_index = blockIdx.x / kBlocksPerWindow;
  const bool is_second_block = blockIdx.x % kBlocksPerWindow == 1;
  wait_for_prerequisite_grid();
  const WindowBoundary first = boundaries != nullptr ? boundaries[window_index] : offsets.make_boundary(0);
  const WindowBoundary last =
      boundaries != nullptr ? boundaries[window_index + 1] : offsets.make_boundary(offsets.segment_count);
  if (first.segment_index >= last.segment_index || first.offset >= last.offset) return;

  SegmentBatch batch{first.offset, last.offset, first.segment_index, last.segment_index};
  if (batch.size() > Shape::kTileItems) {
    const std::size_t last_segment_offset = select_min(select_max(last.previous_offset, first.offset), last.offset);
    batch = is_second_block
                ? SegmentBatch{last_segment_offset, last.offset, last.segment_index - 1, last.segment_index}
                : SegmentBatch{first.offset, last_segment_offset, first.segment_index, last.segment_index - 1};
  } else if (is_second_block) {
    return;
  }

  if (batch.size() <= Shape::kTileItems) {
    if (batch.size() > 1) sort_batch<Shape>(batch, buffers, alternate_values, offsets, order);
  } else if (get_thread_index() == 0 && is_second_block) {
    // These conditions hold for valid offsets. For any others, they keep the long segments disjoint.
    if (batch.offset / window_size == window_index &&
        boundaries[(batch.end_offset - 1) / window_size].segment_index == last.segment_index) {
      queues.append_segment(batch.offset, batch.size());
    }
  }
}

}  // namespace prim::detail
