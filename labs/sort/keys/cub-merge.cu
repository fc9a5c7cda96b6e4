// A comparison sort of the same keys. A merge sort uses only the comparator's result, and not the keys' bits.
#include <cub/device/device_merge_sort.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(unsigned* keys, std::size_t n) {
  const auto less = [] __device__(unsigned a, unsigned b) -> bool { return a < b; };
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, static_cast<unsigned>(n), less);
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
