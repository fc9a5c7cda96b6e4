#pragma once

#include <cstddef>

#include "lib/device/segmented_sort/segment_list.cuh"
#include "lib/device/segmented_sort/segmented_radix_sort.cuh"

namespace prim::detail {

inline constexpr int kMaxPartitionRounds = 2;

// The counters of a LongSegmentQueues. They must be zeroed before the first segment is appended.
struct LongSegmentCounters {
  unsigned long long packed_partition_counts[kMaxPartitionRounds];
  RadixCounters radix;
};

// The destinations of the segments that are too long for one tile.
template <class Bits>
struct LongSegmentQueues {
  // partition_lists[i] takes segments of up to max_partitioned_sizes[i] items, which need i + 1 rounds of the
  // partitioned sort. A maximum of 0 disables a list.
  std::size_t max_partitioned_sizes[kMaxPartitionRounds];
  LongSegmentList partition_lists[kMaxPartitionRounds];
  RadixQueue<Bits> radix_queue;

  // Appends the segment of `size` items from `offset` to the first queue that takes it. Any thread may call it.
  __device__ void append_segment(std::size_t offset, std::size_t size) const {
#pragma unroll
    for (int i = 0; i < kMaxPartitionRounds; ++i) {
      if (size > max_partitioned_sizes[i]) continue;
      partition_lists[i].append_segment(offset, size);
      return;
    }
    radix_queue.append_segment(offset, size);
  }
};

}  // namespace prim::detail
