// This comparator's order is that of an integer key, so a radix sort can replace the comparison sort. It moves only the
// keys and the indices, and a gather then moves each record once.
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>

#include <cstddef>
#include <cstdint>

#include "bench/harness/variant.h"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

void solve(Point* records, std::size_t n) {
  const auto record_count = static_cast<unsigned>(n);
  auto* const unsorted_records = bench::scratch<Point>(n);
  auto* const keys = bench::scratch<std::uint64_t>(2 * n);
  auto* const indices = bench::scratch<unsigned>(2 * n);
  bench::check(cub::DeviceFor::Bulk(record_count, [=] __device__(unsigned i) {
    const Point record = records[i];
    unsorted_records[i] = record;
    keys[i] = make_sort_key(record);
    indices[i] = i;
  }));
  cub::DoubleBuffer key_buffers(keys, keys + n);
  cub::DoubleBuffer index_buffers(indices, indices + n);
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, index_buffers, record_count);
  });
  const unsigned* const map = index_buffers.Current();
  bench::check(
      cub::DeviceFor::Bulk(record_count, [=] __device__(unsigned i) { records[i] = unsorted_records[map[i]]; }));
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
