#pragma once

#include <cstddef>

namespace problems {

// Returns the first index in [0, size) for which is_before(index) is false, or `size` if there is none. is_before must
// be false for every later index too.
template <class IsBefore>
__device__ std::size_t find_partition_point(std::size_t size, IsBefore is_before) {
  std::size_t begin = 0;
  while (size > 0) {
    const std::size_t half = size / 2;
    if (is_before(begin + half)) begin += size - half;
    size = half;
  }
  return begin;
}

// Returns the segment that contains the element `index`. Segment s has the elements from offsets[s] up to
// offsets[s + 1].
__device__ inline std::size_t find_segment(const int* offsets, std::size_t segment_count, std::size_t index) {
  return find_partition_point(segment_count, [=](std::size_t s) { return offsets[s + 1] <= static_cast<int>(index); });
}

}  // namespace problems
