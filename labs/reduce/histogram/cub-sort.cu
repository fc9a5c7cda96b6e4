// A histogram without atomics on the bins. The radix sort needs one pass for each 8 bits of a bin index.
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>

#include <bit>
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/binary_search.cuh"

namespace problems {
namespace {

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  auto* const sorted = bench::scratch<int>(n);
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, sorted, static_cast<int>(n), 0,
                                          static_cast<int>(std::bit_width((bin_count - 1) | 1)));
  });
  bench::check(cub::DeviceFor::Bulk(static_cast<int>(bin_count), [=] __device__(int bin) {
    const std::size_t begin = find_partition_point(n, [=](std::size_t i) { return sorted[i] < bin; });
    const std::size_t end = find_partition_point(n, [=](std::size_t i) { return sorted[i] <= bin; });
    counts[bin] = static_cast<unsigned>(end - begin);
  }));
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
