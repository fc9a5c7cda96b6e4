#include <cub/device/device_merge_sort.cuh>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

void solve(Point* records, std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, records, static_cast<int>(n), IsCloser{});
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
