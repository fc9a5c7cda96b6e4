// A stable partition of an array into buckets, which is one pass of a counting sort. It turns an operation with random
// accesses over a large array into many that each fit in a core's cache.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "labs/common/simd/threads.h"

namespace problems {

// Each bucket needs one line of the L1 cache while the elements are moved.
inline constexpr std::size_t kBucketCount = 256;

// Below this array size, random accesses hit the caches often enough to be faster than the passes of a partition.
inline constexpr std::size_t kMinCacheBlockedBytes = std::size_t{16} << 20;

inline constexpr std::size_t kCacheLineBytes = 64;

// Returns `*element`, and prefetches the next cache line. The hardware's prefetcher tracks too few sequential streams
// to follow every bucket.
template <class T>
T& access_with_prefetch(T* element) {
  constexpr std::size_t kElementsPerLine = kCacheLineBytes / sizeof(T);
  hwy::Prefetch(element + kElementsPerLine);
  return *element;
}

class BucketPartition {
 public:
  // Counts the elements of each bucket. `get_bucket(i)` returns the bucket of element `i`, for each `i` < `n`.
  template <class GetBucket>
  BucketPartition(std::size_t n, std::size_t thread_count, GetBucket get_bucket) : n_(n), chunk_offsets_(thread_count) {
    for_each_chunk(n, thread_count, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
      BucketOffsets counts{};
      for (std::size_t i = begin; i < end; ++i) ++counts[get_bucket(i)];
      chunk_offsets_[chunk] = counts;
    });
    std::size_t offset = 0;
    for (std::size_t bucket = 0; bucket < kBucketCount; ++bucket) {
      for (BucketOffsets& offsets : chunk_offsets_) offset += std::exchange(offsets[bucket], offset);
    }
  }

  // Calls `visit(i, rank)` for each element `i`, in parallel. `rank` is its index in the partitioned order.
  // `get_bucket` must return the same buckets as the constructor's.
  template <class GetBucket, class Visit>
  void for_each_element(GetBucket get_bucket, Visit visit) const {
    for_each_chunk(n_, chunk_offsets_.size(), [=, this](std::size_t chunk, std::size_t begin, std::size_t end) {
      BucketOffsets next_ranks = chunk_offsets_[chunk];
      for (std::size_t i = begin; i < end; ++i) visit(i, next_ranks[get_bucket(i)]++);
    });
  }

  // Calls `visit(bucket, begin, end)` for each bucket, in parallel. Its elements have the ranks in [begin, end).
  template <class Visit>
  void for_each_bucket(Visit visit) const {
    const BucketOffsets& begins = chunk_offsets_.front();
#pragma omp parallel for schedule(dynamic) if (chunk_offsets_.size() > 1)
    for (std::size_t bucket = 0; bucket < kBucketCount; ++bucket) {
      visit(bucket, begins[bucket], bucket + 1 < kBucketCount ? begins[bucket + 1] : n_);
    }
  }

 private:
  using BucketOffsets = std::array<std::size_t, kBucketCount>;

  std::size_t n_;
  std::vector<BucketOffsets> chunk_offsets_;  // The rank of each chunk's first element in each bucket.
};

}  // namespace problems
