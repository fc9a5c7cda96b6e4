#include <cub/device/device_histogram.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  const auto upper_level = static_cast<int>(bin_count);
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, counts, upper_level + 1, 0, upper_level,
                                               static_cast<int>(n));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
