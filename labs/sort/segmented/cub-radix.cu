// An LSD radix sort whose most significant digits are the segment index. Its time does not depend on the longest
// segment.
#include <cub/device/device_radix_sort.cuh>

#include <bit>
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/double_buffer.cuh"
#include "labs/common/expanded_keys.cuh"

namespace problems {
namespace {

void sort_by_low_bits(cub::DoubleBuffer<unsigned>& keys, cub::DoubleBuffer<unsigned>& values, std::size_t n,
                      int bit_count) {
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, static_cast<int>(n), 0, bit_count);
  });
}

void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  cub::DoubleBuffer<unsigned> key_buffers(keys, bench::scratch<unsigned>(n));
  cub::DoubleBuffer<unsigned> segment_buffers{expand_offsets(offsets, n, segment_count), bench::scratch<unsigned>(n)};
  sort_by_low_bits(key_buffers, segment_buffers, n, 32);
  if (segment_count > 1) {
    sort_by_low_bits(segment_buffers, key_buffers, n, static_cast<int>(std::bit_width(segment_count - 1)));
  }
  copy_current_buffer(key_buffers, keys, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
