#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>

namespace reference {

// Sets out[i] to the number of leading elements of `table` for which precedes(element, queries[i]) is true, for each
// i < `n`. The binary searches of a batch of queries advance together, so that their cache misses overlap.
template <class T, class Query, class Index, class Precedes>
void find_partition_points(const T* table, const Query* queries, Index* out, std::size_t table_size, std::size_t n,
                           Precedes precedes) {
  constexpr std::size_t kBatchSize = 64;
#pragma omp parallel for
  for (std::size_t begin = 0; begin < n; begin += kBatchSize) {
    const std::size_t batch_size = std::min(kBatchSize, n - begin);
    std::size_t counts[kBatchSize] = {};
    for (std::size_t step = std::bit_floor(table_size); step > 0; step /= 2) {
      for (std::size_t i = 0; i < batch_size; ++i) {
        const std::size_t candidate = std::min(counts[i] + step, table_size);
        // A product in place of a condition avoids a mispredicted branch.
        counts[i] += (candidate - counts[i]) * std::size_t{precedes(table[candidate - 1], queries[begin + i])};
      }
    }
    for (std::size_t i = 0; i < batch_size; ++i) out[begin + i] = static_cast<Index>(counts[i]);
  }
}

// Sets out[i] to the index of the first element of `table` that is not `less` than queries[i], or to `table_size` if
// there is none, for each i < `n`. `table` must be sorted by `less`.
template <class T, class Query, class Index, class Less = std::less<>>
void lower_bound(const T* table, const Query* queries, Index* out, std::size_t table_size, std::size_t n,
                 Less less = {}) {
  find_partition_points(table, queries, out, table_size, n,
                        [=](const T& element, const Query& query) -> bool { return less(element, query); });
}

// Sets out[i] to the index of the first element of `table` that queries[i] is `less` than, or to `table_size` if there
// is none, for each i < `n`. `table` must be sorted by `less`.
template <class T, class Query, class Index, class Less = std::less<>>
void upper_bound(const T* table, const Query* queries, Index* out, std::size_t table_size, std::size_t n,
                 Less less = {}) {
  find_partition_points(table, queries, out, table_size, n,
                        [=](const T& element, const Query& query) { return !less(query, element); });
}

}  // namespace reference
