// Once the queries are sorted by their high 16 bits, adjacent threads search the same part of the table. The results
// return to the order of the queries by the cache-blocked scatter of permutation/scatter.
#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>

#include <algorithm>
#include <bit>
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

// Sorts `n` pairs by the `bit_count` bits of their keys that precede `end_bit`.
void sort_by_high_bits(const unsigned* keys, unsigned* out_keys, const unsigned* values, unsigned* out_values,
                       std::size_t n, int bit_count, int end_bit) {
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, out_keys, values, out_values, static_cast<int>(n),
                                           std::max(end_bit - bit_count, 0), end_bit);
  });
}

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  auto* const indices = bench::scratch<unsigned>(n);
  auto* const sorted_indices = bench::scratch<unsigned>(n);
  auto* const sorted_values = bench::scratch<unsigned>(n);
  const auto policy = thrust::cuda::par_nosync;
  thrust::sequence(policy, indices, indices + n);
  sort_by_high_bits(queries, sorted_values, indices, sorted_indices, n, 16, 32);
  thrust::lower_bound(policy, table, table + table_size, sorted_values, sorted_values + n, out);
  sort_by_high_bits(sorted_indices, indices, out, sorted_values, n, 8, static_cast<int>(std::bit_width((n - 1) | 1)));
  thrust::scatter(policy, sorted_values, sorted_values + n, indices, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
