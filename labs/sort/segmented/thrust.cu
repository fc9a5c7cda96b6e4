// Thrust has no segmented sort. A sort of all keys, followed by a stable sort by segment, has the same result.
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  auto* const segments = bench::scratch<unsigned>(n);
  thrust::upper_bound(thrust::device, offsets, offsets + segment_count, thrust::counting_iterator(0),
                      thrust::counting_iterator(static_cast<int>(n)), segments);
  thrust::stable_sort_by_key(thrust::device, keys, keys + n, segments);
  thrust::stable_sort_by_key(thrust::device, segments, segments + n, keys);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
