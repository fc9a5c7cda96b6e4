// The load-balancing search, which finds the segments of each tile of the input. A segment belongs to the tile that
// has its last element. An empty segment belongs to the tile of the preceding element, or to tile 0 if there is none.
#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/launch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/segmented/tuning.cuh"
#include "lib/warp/search.cuh"

namespace prim::detail {

// The segments with an index in [begin, end).
struct SegmentRange {
  std::size_t begin;
  std::size_t end;
};

// The `count` + 1 `offsets` of `count` segments, for tiles of `Shape`.
template <class Shape, View Offsets>
struct SegmentOffsets {
  using Offset = std::conditional_t<sizeof(IndexType<Offsets>) <= sizeof(unsigned), unsigned, std::size_t>;
  Offsets offsets;
  std::size_t count;

  [[nodiscard]] __device__ Offset load(std::size_t index) const {
    return static_cast<Offset>(load_element(offsets, index));
  }

  // Returns the index of the tile that a segment belongs to if it ends at offset `end`.
  [[nodiscard]] __device__ static Offset get_tile_index(Offset end) {
    return (select_max(end, Offset{1}) - 1) / Shape::kTileItems;
  }

  [[nodiscard]] __device__ Offset find_tile(std::size_t segment) const { return get_tile_index(load(segment + 1)); }

  // Returns the distance between the segments that consecutive threads sample.
  [[nodiscard]] __device__ std::size_t get_sample_stride() const {
    return ceil_div<std::size_t>(count, Shape::kBlockThreads);
  }

  // Returns the end offset of the segment that the calling thread samples.
  [[nodiscard]] __device__ Offset load_sample() const {
    return load(select_min(get_sample_stride() * (threadIdx.x + 1), count));
  }

  // Returns a range that contains the segments of tile `tile_index`, and at most get_sample_stride() others at each
  // end. All threads of the block must call it, with their result of load_sample as `sample`. It contains barriers.
  [[nodiscard]] __device__ SegmentRange estimate_range(unsigned tile_index, Offset sample) const {
    const std::size_t stride = get_sample_stride();
    const Offset sampled_tile = get_tile_index(sample);
    const auto preceding_samples = static_cast<std::size_t>(__syncthreads_count(sampled_tile < tile_index));
    const auto samples_through_tile = static_cast<std::size_t>(__syncthreads_count(sampled_tile <= tile_index));
    return {select_min(stride * preceding_samples, count), select_min(stride * (samples_through_tile + 1), count)};
  }
};

// Sets first_segments[t] to the number of segments that belong to the tiles before t, for each t <= `tile_count`. Each
// warp performs one search.
template <class Segments>
__global__ void find_first_segments_kernel(Segments segments, std::size_t* first_segments, std::size_t tile_count) {
  wait_for_prerequisite_grid();
  const std::size_t tile_index = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarpSize;
  if (tile_index > tile_count) return;
  const std::size_t first_segment = warp_find_partition_point(
      std::size_t{0}, segments.count, [&](std::size_t segment) { return segments.find_tile(segment) < tile_index; });
  if (get_lane_index() == 0) first_segments[tile_index] = first_segment;
}

// Holds the offsets of a range of segments in a block's registers, one batch at a time. They are relative to a tile, so
// an offset before the tile wraps around and exceeds the tile's size. Each row of a warp has the 32 offsets of 31
// segments. All threads of the block must call each function.
template <class Shape, View Offsets>
class OffsetBatch {
 public:
  using Offset = typename SegmentOffsets<Shape, Offsets>::Offset;
  static constexpr int kRowSegments = kWarpSize - 1;
  static constexpr int kRowStride = Shape::kWarpCount * kRowSegments;
  static constexpr int kCapacity = kOffsetsPerThread * kRowStride;

  __device__ OffsetBatch(const SegmentOffsets<Shape, Offsets>& segments, Offset tile_offset)
      : segments_(segments), tile_offset_(tile_offset) {}

  // Starts to load the first batch of `range`.
  __device__ void load_range(SegmentRange range) {
    first_segment_ = range.begin;
    segment_count_ = static_cast<int>(select_max(range.end, range.begin) - range.begin);
    load_batch(0);
  }

  // Calls visit(offset) for each offset of the range and for some invalid offsets, and stops at the last batch.
  template <class Visit>
  __device__ void for_each_offset(Visit visit) {
    for (;; load_batch(batch_start_ + kCapacity)) {
      for_each_row([&](int row) { visit(offsets_[row] - tile_offset_); });
      if (batch_start_ + kCapacity >= segment_count_) return;
    }
  }

  // Calls visit(segment, begin, end) for each segment, from the current batch back to the first.
  template <class Visit>
  __device__ void for_each_segment(Visit visit) {
    for (;; load_batch(batch_start_ - kCapacity)) {
#pragma unroll
      for (int row = 0; row < kOffsetsPerThread; ++row) {
        const int index = get_first_index() + row * kRowStride;
        if (__all_sync(kFullWarpMask, index >= segment_count_) != 0) break;
        const Offset begin = offsets_[row] - tile_offset_;
        const Offset end = shuffle_down(begin, 1);
        if (get_lane_index() < kRowSegments && index < segment_count_) visit(get_segment(row), begin, end);
      }
      if (batch_start_ == 0) return;
    }
  }

 private:
  // Returns the index within the range of the calling thread's offset in row 0.
  [[nodiscard]] __device__ int get_first_index() const {
    return batch_start_ + get_warp_index() * kRowSegments + get_lane_index();
  }

  [[nodiscard]] __device__ std::size_t get_segment(int row) const {
    return first_segment_ + static_cast<std::size_t>(get_first_index()) + static_cast<std::size_t>(row) * kRowStride;
  }

  // Calls body(row) for each row. A batch of few segments skips all but the first.
  template <class Body>
  __device__ void for_each_row(Body body) const {
    body(0);
    if (batch_start_ + kRowStride >= segment_count_) return;
#pragma unroll
    for (int row = 1; row < kOffsetsPerThread; ++row) body(row);
  }

  __device__ void load_batch(int batch_start) {
    batch_start_ = batch_start;
    for_each_row([&](int row) {
      offsets_[row] =
          get_first_index() + row * kRowStride <= segment_count_ ? segments_.load(get_segment(row)) : ~Offset{0};
    });
  }

  SegmentOffsets<Shape, Offsets> segments_;
  Offset tile_offset_;
  std::size_t first_segment_ = 0;
  int segment_count_ = 0;
  int batch_start_ = 0;
  Pack<Offset, kOffsetsPerThread> offsets_{};
};

}  // namespace prim::detail
