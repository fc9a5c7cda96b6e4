// Cache blocking for a scatter: groups the entries of an index map by the part of the array that they address.
#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>

#include "labs/common/simd/partition.h"

namespace problems {

// Returns whether most of a sample of the `n` entries of `map` are near the preceding entry. Requires `n` >= 2.
inline bool has_locality(const unsigned* map, std::size_t n) {
  constexpr std::size_t kSampleCount = 61;
  constexpr unsigned kMaxDistance = 64;
  std::size_t near_count = 0;
  for (std::size_t sample = 0; sample < kSampleCount; ++sample) {
    const std::size_t i = (n - 1) * sample / kSampleCount;
    near_count += std::max(map[i], map[i + 1]) - std::min(map[i], map[i + 1]) <= kMaxDistance;
  }
  return near_count > kSampleCount * 3 / 4;
}

// Divides the indices of an array of `n` elements into contiguous buckets.
class MapBuckets {
 public:
  MapBuckets(const unsigned* map, std::size_t n) : map_(map), n_(n), scale_((kUsedBucketCount << kScaleBits) / n) {}

  // Returns the bucket that contains the index map[i].
  std::size_t operator()(std::size_t i) const { return map_[i] * scale_ >> kScaleBits; }

  // Loads the part of `array` that `bucket` covers into the cache, sequentially, which is faster than on demand.
  // It is always inlined, because GCC may remove the call of a function that only prefetches.
  template <class T>
  HWY_INLINE void prefetch_bucket(const T* array, std::size_t bucket) const {
    const std::size_t end = std::min(n_, ((bucket + 1) << kScaleBits) / scale_);
    for (std::size_t i = (bucket << kScaleBits) / scale_; i < end; i += kCacheLineBytes / sizeof(T)) {
      hwy::Prefetch(array + i);
    }
  }

 private:
  // A prime, because buckets whose size is a power of two would all start in the same cache set.
  static constexpr std::size_t kUsedBucketCount = 251;
  static_assert(kUsedBucketCount <= kBucketCount);
  static constexpr int kScaleBits = 48;

  const unsigned* map_;
  std::size_t n_;
  std::size_t scale_;  // Buckets per index, in fixed point.
};

}  // namespace problems
