#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>

#include "reference/reduce.h"
#include "reference/scan.h"

namespace reference {

// Writes the lexicographic maximum of the `n` rows (a[i], b[i]) to `*out_a` and `*out_b`. Requires `n` >= 1.
inline void pair_max(const int* a, const char* b, int* out_a, char* out_b, std::size_t n) {
  reference::max(a, out_a, n, a[0]);
  char max_b = std::numeric_limits<char>::min();
#pragma omp parallel for reduction(max : max_b)
  for (std::size_t i = 0; i < n; ++i) {
    if (a[i] == *out_a) max_b = std::max(max_b, b[i]);
  }
  *out_b = max_b;
}

// Writes the exclusive prefix sums of `a` from `init_a` to `out_a`, and those of `b` from `init_b` to `out_b`. Each
// array has `n` elements.
inline void pair_scan(const float* a, const float* b, float* out_a, float* out_b, std::size_t n, float init_a,
                      float init_b) {
  exclusive_scan(a, out_a, n, init_a);
  exclusive_scan(b, out_b, n, init_b);
}

// Writes the exclusive prefix sums of the `n` products a[i] * b[i] to `out`.
inline void weighted_scan(const int* a, const int* b, int* out, std::size_t n) {
  for_each_prefix(
      n, 0, [=](std::size_t i) { return a[i] * b[i]; },
      [=](std::size_t i, int exclusive_sum, int /*inclusive_sum*/) { out[i] = exclusive_sum; });
}

// For each run of consecutive keys among the `n` elements of `keys`, appends its first key to `out_keys` and the left
// fold by `op` of its `values` to `out_values`. A run ends between two adjacent keys that are not `equal`. Writes the
// number of runs to `*count`. The fold has the type Accumulator<Out>.
template <class Key, class T, class Out, class Op = std::plus<>, class Equal = std::equal_to<>>
void reduce_by_key(const Key* keys, const T* values, Key* out_keys, Out* out_values, std::size_t* count, std::size_t n,
                   Op op = {}, Equal equal = {}) {
  std::size_t run_count = 0;
  for (std::size_t i = 0; i < n; ++run_count) {
    out_keys[run_count] = keys[i];
    auto sum = static_cast<Accumulator<Out>>(values[i]);
    for (++i; i < n && equal(keys[i - 1], keys[i]); ++i) sum = static_cast<Accumulator<Out>>(op(sum, values[i]));
    out_values[run_count] = static_cast<Out>(sum);
  }
  *count = run_count;
}

}  // namespace reference
