#include <cub/device/device_segmented_sort.cuh>

#include <cstddef>
#include <cstdint>

#include "bench/harness/variant.h"
#include "labs/common/double_buffer.cuh"

namespace problems {
namespace {

void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  cub::DoubleBuffer<unsigned> buffers(keys, bench::scratch<unsigned>(n));
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, buffers, static_cast<std::int64_t>(n),
                                              static_cast<std::int64_t>(segment_count), offsets, offsets + 1);
  });
  copy_current_buffer(buffers, keys, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
