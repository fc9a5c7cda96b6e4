#pragma once

#include <cstddef>

#include "labs/common/binary_search.cuh"

namespace problems {

// Returns the index of items[i] after one pass of a merge sort of the `n` elements of `items`. Each run of `run_length`
// elements is sorted by `less`, and the pass merges each pair of runs. `run_length` must be a power of two.
template <class T, class Less>
__device__ std::size_t compute_merged_index(const T* items, std::size_t n, std::size_t i, std::size_t run_length,
                                            Less less) {
  const std::size_t run_begin = i & ~(run_length - 1);
  const std::size_t sibling_begin = run_begin ^ run_length;
  if (sibling_begin >= n) return i;
  const T item = items[i];
  const T* const sibling = items + sibling_begin;
  // Equivalent elements of the first run precede those of the second, so that no two get the same index.
  const std::size_t sibling_rank = find_partition_point(min(run_length, n - sibling_begin), [&](std::size_t j) {
    return sibling_begin < run_begin ? !less(item, sibling[j]) : less(sibling[j], item);
  });
  return min(run_begin, sibling_begin) + (i - run_begin) + sibling_rank;
}

}  // namespace problems
