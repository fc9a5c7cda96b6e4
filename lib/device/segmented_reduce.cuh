// Device-wide segmented reduction. The work is divided by elements, so the time does not depend on the lengths of the
// segments. Each block reduces the segments within one tile of the input, and a second kernel completes those that
// span several tiles.
//
// Any number of empty segments can belong to one tile, so the segments are also divided into groups of
// kSegmentsPerGroup. If a group and its predecessor start in the same tile, an additional block processes that tile for
// the segments of that group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "lib/block/segmented_tile.cuh"
#include "lib/core/execution.h"
#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/segmented/carries.cuh"
#include "lib/device/segmented/offsets.cuh"
#include "lib/device/segmented/tuning.cuh"

namespace prim {
namespace detail {

// How the block of a tile finds its segments.
enum class SegmentSearch : std::uint8_t {
  kNone,     // It reads all offsets.
  kSampled,  // It calls SegmentOffsets::estimate_range.
  kExact,    // It reads the results of find_first_segments_kernel.
};

// The division of a segmented reduction into tiles, and their scratch memory.
template <class T>
struct SegmentedTiles {
  Extent extent;
  unsigned count;
  SegmentSearch search;
  const std::size_t* first_segments;
  TileCarry<T>* carries;
};

// Each of the first `tiles.count` blocks processes a tile. Block `tiles.count` + i processes segment group i + 1, if
// necessary.
template <class Shape, View In, View Offsets, View Out, class T, class Op>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    segmented_reduce_kernel(In in, SegmentOffsets<Shape, Offsets> segments, Out out, SegmentedTiles<T> tiles, T init,
                            Op op) {
  using Offset = typename SegmentOffsets<Shape, Offsets>::Offset;
  __shared__ SharedArray<T, Shape::kTileItems> items;
  __shared__ SharedArray<std::uint8_t, Shape::kTileItems> head_flags;

  unsigned tile_index = blockIdx.x;
  SegmentRange range{0, segments.count};
  const bool is_group_block = blockIdx.x >= tiles.count;
  if (is_group_block) {
    range.begin = (blockIdx.x - tiles.count + 1) * kSegmentsPerGroup;
    range.end = select_min(range.begin + kSegmentsPerGroup, segments.count);
    const Offset group_tile = segments.find_tile(range.begin);
    if (group_tile != segments.find_tile(range.begin - kSegmentsPerGroup) || group_tile >= tiles.count) return;
    tile_index = static_cast<unsigned>(group_tile);
  }
  // The sample is requested first, so that it does not queue behind the tile's elements.
  const Offset sample = tiles.search == SegmentSearch::kSampled ? segments.load_sample() : 0;
  const Offset tile_offset = Offset{tile_index} * Shape::kTileItems;
  OffsetBatch batch(segments, tile_offset);
  bool has_group_blocks = false;
  stage_values<Shape>(tile_index, tiles.extent, in, items.data(), [&] {
    wait_for_prerequisite_grid();  // The preceding grid only writes `first_segments`, so the loads need not wait.
    if (tiles.search == SegmentSearch::kSampled) {
      range = segments.estimate_range(tile_index, sample);
    } else if (tiles.search == SegmentSearch::kExact && !is_group_block) {
      range = {tiles.first_segments[tile_index], tiles.first_segments[tile_index + 1]};
    }
    const std::size_t max_end = round_up(range.begin, kSegmentsPerGroup) + kSegmentsPerGroup;
    has_group_blocks = range.end > max_end;
    batch.load_range({range.begin, select_min(range.end, max_end)});
  });
#pragma unroll
  for (int row = 0; row < ceil_div(Shape::kTileItems, Shape::kBlockThreads * int{sizeof(uint4)}); ++row) {
    const int index = row * Shape::kBlockThreads + get_thread_index();
    if (index < Shape::kTileItems / int{sizeof(uint4)}) reinterpret_cast<uint4*>(head_flags.data())[index] = {};
  }
  TileCarry<T>* const carry = tiles.count > 1 && !is_group_block ? tiles.carries + tile_index : nullptr;
  if (carry != nullptr && get_thread_index() == 0) *carry = {.first_tile = tile_index};
  __syncthreads();

  const int size = tiles.extent.template get_tile<Shape>(tile_index).size();
  const auto set_head_flag = [&](Offset offset) {
    if (offset < static_cast<Offset>(size)) head_flags[offset] = 1;
  };
  batch.for_each_offset(set_head_flag);
  // The carry starts at the tile's last head, even if a group block processes the segment that ends there.
  if (has_group_blocks && get_thread_index() == 0) set_head_flag(segments.load(range.end) - tile_offset);
  __syncthreads();

  const unsigned heads = reduce_tile_segments<Shape>(items.data(), size, load_head_mask<Shape>(head_flags.data()), op);
  if (carry != nullptr && get_thread_index() == 0) carry->aggregate = {items[size - 1], heads};
  batch.for_each_segment([&](std::size_t segment, Offset begin, Offset end) {
    if (end < (tile_index > 0 ? 1U : 0U) || end > static_cast<Offset>(size)) return;  // It belongs to another tile.
    const T aggregate = items[select_max(end, Offset{1}) - 1];
    if (begin <= end) {
      store_element(out, segment, begin < end ? combine_values(init, aggregate, op) : init);
    } else if (carry != nullptr) {
      carry->leading_aggregate = aggregate;
      carry->segment = segment;
      carry->first_tile = static_cast<unsigned>((tile_offset + begin) / Shape::kTileItems);
    }
  });
}

// The scratch layout of a segmented reduction of `tile_count` tiles. One tile needs no scratch.
template <class T>
struct SegmentedScratchLayout : ScratchLayout {
  explicit SegmentedScratchLayout(std::size_t tile_count)
      : carries_offset(add_array<TileCarry<T>>(tile_count > 1 ? tile_count : 0)),
        first_segments_offset(add_array<std::size_t>(tile_count > 1 ? tile_count + 1 : 0)) {}

  std::size_t carries_offset;
  std::size_t first_segments_offset;
};

// Enqueues the reduction of `segment_count` segments of the `n` elements of `in`, in tiles of `Shape`.
template <class Shape, View In, View Offsets, View Out, class T, class Op>
void launch_segmented_reduce(In in, Offsets offsets, Out out, std::size_t n, std::size_t segment_count, T init, Op op,
                             const Execution& execution) {
  if (segment_count == 0) return;
  using Segments = SegmentOffsets<Shape, Offsets>;
  const Segments segments{offsets, segment_count};
  // The size is limited to the maximum Offset, so that an offset before a tile cannot wrap around into that tile.
  const Extent extent =
      make_extent<Shape>(select_min<std::size_t>(n, std::numeric_limits<typename Segments::Offset>::max()), in);
  const std::size_t tile_count = select_max(extent.get_tile_count<Shape>(), std::size_t{1});
  const SegmentedScratchLayout<T> layout(tile_count);
  const Scratch scratch(layout.total_bytes, execution);
  auto* const first_segments = scratch.get_pointer<std::size_t>(layout.first_segments_offset);

  SegmentSearch search = segment_count <= kSegmentsPerGroup ? SegmentSearch::kSampled : SegmentSearch::kExact;
  if (tile_count == 1 || segment_count <= OffsetBatch<Shape, Offsets>::kRowStride) search = SegmentSearch::kNone;
  if (search == SegmentSearch::kExact) {
    launch_kernel(find_first_segments_kernel<Segments>,
                  {tile_count / Shape::kWarpCount + 1, Shape::kBlockThreads, execution.stream}, segments,
                  first_segments, tile_count);
  }
  const SegmentedTiles<T> tiles{extent, static_cast<unsigned>(tile_count), search, first_segments,
                                scratch.get_pointer<TileCarry<T>>(layout.carries_offset)};
  launch_kernel(segmented_reduce_kernel<Shape, In, Offsets, Out, T, Op>,
                {tile_count + (segment_count - 1) / kSegmentsPerGroup, Shape::kBlockThreads, execution.stream,
                 search == SegmentSearch::kExact ? LaunchMode::kProgrammaticDependent : LaunchMode::kDefault},
                in, segments, out, tiles, init, op);
  if (tile_count == 1) return;
  launch_kernel(combine_carries_kernel<Out, T, Op>,
                {ceil_div<std::size_t>(tile_count, kCarryBlockThreads), kCarryBlockThreads, execution.stream,
                 LaunchMode::kProgrammaticDependent},
                tiles.carries, tiles.count, out, init, op);
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient for any segments of `n` elements. T is the output's element type.
template <class T>
std::size_t segmented_reduce_scratch_bytes(std::size_t n) {
  return detail::SegmentedScratchLayout<T>(detail::ceil_div(n, detail::kMinSegmentedTileItems<T>)).total_bytes;
}

// Computes out[s] = init op in[offsets[s]] op ... op in[offsets[s + 1] - 1] for s < `segment_count` in the output's
// element type, asynchronously on the stream of `execution`. `offsets` has `segment_count` + 1 non-decreasing integers
// in [0, n]. `op` must be associative, and `out` must not overlap `in` or `offsets`.
template <Sequence In, Sequence Offsets, Sequence Out, class Op = Plus>
void segmented_reduce(In&& in, Offsets&& offsets, Out&& out, std::size_t n, std::size_t segment_count,
                      detail::Accumulator<In, Out> init = {}, Op op = {}, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_offset_type<Offsets>()) {
    if constexpr (check_types<In, Out, Op>()) {
      using Shape = SegmentedReduceShape<Accumulator<In, Out>, ViewType<In>>;
      launch_segmented_reduce<Shape>(
          make_checked_view(in, n), make_checked_view(offsets, segment_count + 1, "segment_count + 1"),
          make_checked_view(out, segment_count, "segment_count"), n, segment_count, init, op, execution);
    }
  }
}

}  // namespace prim
