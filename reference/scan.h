#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "reference/accumulator.h"

namespace reference {

// Calls store(i, exclusive_sum, inclusive_sum) for each i < `n`. exclusive_sum is `init` plus the terms get_term(0) to
// get_term(i - 1), and inclusive_sum also includes get_term(i). This is a reduce-then-scan over chunks, so `get_term`
// is called twice for each i, and both callbacks are called from several threads.
template <class T, class GetTerm, class Store>
void for_each_prefix(std::size_t n, T init, GetTerm get_term, Store store) {
  constexpr std::size_t kChunkCount = 64;
  const auto get_chunk_begin = [&](std::size_t chunk) { return std::min(n, chunk * (n / kChunkCount + 1)); };
  Accumulator<T> chunk_sums[kChunkCount] = {};
#pragma omp parallel for
  for (std::size_t chunk = 0; chunk < kChunkCount; ++chunk) {
    Accumulator<T> sum = 0;
    for (std::size_t i = get_chunk_begin(chunk); i < get_chunk_begin(chunk + 1); ++i) sum += get_term(i);
    chunk_sums[chunk] = sum;
  }
#pragma omp parallel for
  for (std::size_t chunk = 0; chunk < kChunkCount; ++chunk) {
    Accumulator<T> sum = init;
    for (std::size_t predecessor = 0; predecessor < chunk; ++predecessor) sum += chunk_sums[predecessor];
    for (std::size_t i = get_chunk_begin(chunk); i < get_chunk_begin(chunk + 1); ++i) {
      const auto exclusive_sum = static_cast<T>(sum);
      sum += get_term(i);
      store(i, exclusive_sum, static_cast<T>(sum));
    }
  }
}

// Sets out[i] = in[0] + ... + in[i] for each i < `n`. `out` may alias `in`.
template <class T>
void inclusive_scan(const T* in, T* out, std::size_t n) {
  for_each_prefix(
      n, T{0}, [=](std::size_t i) { return in[i]; },
      [=](std::size_t i, T /*exclusive_sum*/, T inclusive_sum) { out[i] = inclusive_sum; });
}

// Sets out[i] = init + in[0] + ... + in[i - 1] for each i < `n`. `out` may alias `in`.
template <class T>
void exclusive_scan(const T* in, T* out, std::size_t n, T init) {
  for_each_prefix(
      n, init, [=](std::size_t i) { return in[i]; },
      [=](std::size_t i, T exclusive_sum, T /*inclusive_sum*/) { out[i] = exclusive_sum; });
}

// Sets out[i] to the left fold by `op` of the `values` from the start of i's run to index i, for each i < `n`. A run
// ends between two adjacent `keys` that are not `equal`. The fold has the type Accumulator<T>.
template <class Key, class T, class Op = std::plus<>, class Equal = std::equal_to<>>
void inclusive_scan_by_key(const Key* keys, const T* values, T* out, std::size_t n, Op op = {}, Equal equal = {}) {
  Accumulator<T> sum{};
  for (std::size_t i = 0; i < n; ++i) {
    const bool starts_run = i == 0 || !equal(keys[i - 1], keys[i]);
    sum = starts_run ? values[i] : static_cast<Accumulator<T>>(op(sum, values[i]));
    out[i] = static_cast<T>(sum);
  }
}

// Like inclusive_scan_by_key, but the fold starts with `init` and ends before index i. `out` must not alias `values`.
template <class Key, class T, class Op = std::plus<>, class Equal = std::equal_to<>>
void exclusive_scan_by_key(const Key* keys, const T* values, T* out, std::size_t n, T init, Op op = {},
                           Equal equal = {}) {
  Accumulator<T> sum{};
  for (std::size_t i = 0; i < n; ++i) {
    const bool starts_run = i == 0 || !equal(keys[i - 1], keys[i]);
    sum = starts_run ? init : static_cast<Accumulator<T>>(op(sum, values[i - 1]));
    out[i] = static_cast<T>(sum);
  }
}

// Copies each positive in[i], i < `n`, to `out` in order, and writes their number to `*count`. Requires `n` >= 1.
template <class T>
void compact(const T* in, T* out, std::size_t* count, std::size_t n) {
  for_each_prefix(
      n, std::size_t{0}, [=](std::size_t i) { return in[i] > 0 ? 1U : 0U; },
      [=](std::size_t i, std::size_t exclusive_sum, std::size_t inclusive_sum) {
        if (inclusive_sum > exclusive_sum) out[exclusive_sum] = in[i];
        if (i == n - 1) *count = inclusive_sum;
      });
}

}  // namespace reference
