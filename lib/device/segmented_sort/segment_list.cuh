#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/warp/search.cuh"

namespace prim::detail {

// A segment that is too long for one block, and is therefore divided into tiles.
struct LongSegment {
  std::size_t offset;
  std::size_t size;
  unsigned first_tile;  // The total number of tiles of the preceding segments in the list.
  unsigned padding;     // It is written as 0, because a copy of the struct reads it.
};

// A list of segments in global memory, which kernels build for later kernels.
struct LongSegmentList {
  LongSegment* segments;
  // The segment count in the high word, and the tile count in the low word. One atomic addition reserves both, so
  // first_tile increases along the list.
  unsigned long long* packed_counts;
  unsigned tile_size;

  // Appends the segment of `size` items from `offset`, and returns its index. Any thread may call it.
  __device__ unsigned append_segment(std::size_t offset, std::size_t size) const {
    const unsigned long long counts = atomicAdd(packed_counts, 1ULL << 32 | ceil_div<std::size_t>(size, tile_size));
    segments[counts >> 32] = {offset, size, static_cast<unsigned>(counts), 0};
    return static_cast<unsigned>(counts >> 32);
  }

  [[nodiscard]] __device__ unsigned get_segment_count() const { return static_cast<unsigned>(*packed_counts >> 32); }
  [[nodiscard]] __device__ unsigned get_tile_count() const { return static_cast<unsigned>(*packed_counts); }

  // Returns the index of the segment that contains tile `tile_index`. All 32 lanes must call it.
  [[nodiscard]] __device__ unsigned find_segment(unsigned tile_index) const {
    return warp_find_partition_point(1U, get_segment_count(),
                                     [&](unsigned index) { return segments[index].first_tile <= tile_index; }) -
           1;
  }
};

}  // namespace prim::detail
