// CUB's segmented primitives divide their work by segment. Once the offsets are expanded to one key for each element,
// primitives that divide their work by element can replace them.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <cstddef>
#include <cuda/functional>
#include <cuda/std/functional>

#include "bench/harness/variant.h"

namespace problems {

// Returns a scratch array with the segment index of each of the `n` elements. The segments must cover the elements.
inline unsigned* expand_offsets(const int* offsets, std::size_t n, std::size_t segment_count) {
  auto* const keys = bench::scratch<unsigned>(n);
  bench::check(cudaMemsetAsync(keys, 0, n * sizeof(unsigned)));
  bench::check(cub::DeviceFor::Bulk(static_cast<unsigned>(segment_count), [=] __device__(unsigned segment) {
    if (offsets[segment] < offsets[segment + 1]) keys[offsets[segment]] = segment;
  }));
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, keys, keys, cuda::maximum<>{}, static_cast<int>(n));
  });
  return keys;
}

// Sets sums[s] to the sum of terms[offsets[s]] to terms[offsets[s + 1] - 1], for each s < `segment_count`.
template <class Iterator>
void sum_by_expanded_keys(Iterator terms, const int* offsets, float* sums, std::size_t n, std::size_t segment_count) {
  const unsigned* const keys = expand_offsets(offsets, n, segment_count);
  auto* const run_keys = bench::scratch<unsigned>(segment_count);
  auto* const run_sums = bench::scratch<float>(segment_count);
  auto* const run_count = bench::scratch<unsigned>(1);
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, run_keys, terms, run_sums, run_count,
                                          cuda::std::plus<>{}, static_cast<int>(n));
  });
  // An empty segment has no run.
  bench::check(cub::DeviceFor::Bulk(static_cast<unsigned>(segment_count), [=] __device__(unsigned i) {
    if (offsets[i] == offsets[i + 1]) sums[i] = 0;
    if (i < *run_count) sums[run_keys[i]] = run_sums[i];
  }));
}

}  // namespace problems
