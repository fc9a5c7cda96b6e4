// Thrust has no histogram. After a sort, the samples of each bin are consecutive, and a binary search finds their end.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  auto* const sorted = bench::scratch<int>(n);
  auto* const bin_ends = bench::scratch<unsigned>(bin_count);
  thrust::copy(thrust::device, in, in + n, sorted);
  thrust::sort(thrust::device, sorted, sorted + n);
  thrust::upper_bound(thrust::device, sorted, sorted + n, thrust::counting_iterator(0),
                      thrust::counting_iterator(static_cast<int>(bin_count)), bin_ends);
  thrust::adjacent_difference(thrust::device, bin_ends, bin_ends + bin_count, counts);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
