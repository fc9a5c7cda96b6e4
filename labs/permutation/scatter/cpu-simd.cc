#include <cstddef>

#include "labs/common/simd/map_buckets.h"
#include "labs/common/simd/registration.h"

namespace problems {
namespace {

// A scatter instruction performs one store for each lane, so vectors would not be faster than these scalar loops.
template <class T>
void solve(const T* in, const unsigned* map, T* out, std::size_t n) {
  struct Entry {
    unsigned index;
    T value;
  };
  const bool is_large = n * sizeof(T) >= kMinCacheBlockedBytes;
  // The warm-up call must allocate the scratch even if its own map has locality.
  Entry* const entries = is_large ? bench::scratch<Entry>(n) : nullptr;
  if (!is_large || has_locality(map, n)) {
    return for_each_thread_range(n, sizeof(T) + sizeof(unsigned), [=](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) out[map[i]] = in[i];
    });
  }
  const MapBuckets buckets(map, n);
  const BucketPartition partition(n, choose_thread_count(n * sizeof(T)), buckets);
  partition.for_each_element(
      buckets, [=](std::size_t i, std::size_t rank) { access_with_prefetch(entries + rank) = {map[i], in[i]}; });
  partition.for_each_bucket([=](std::size_t bucket, std::size_t begin, std::size_t end) {
    buckets.prefetch_bucket(out, bucket);
    for (std::size_t i = begin; i < end; ++i) out[entries[i].index] = entries[i].value;
  });
}

PRIMLAB_SIMD_VARIANTS_WITHOUT_DISPATCH(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
