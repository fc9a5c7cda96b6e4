#pragma once

#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <parallel/algorithm>
#include <vector>

namespace reference {

// Returns whether key `a` sorts before key `b`. -0 and +0 are equivalent, and NaN sorts after every other value.
template <class Key>
bool is_key_less(Key a, Key b) {
  return a < b || (b != b && a == a);  // NOLINT(misc-redundant-expression): only NaN differs from itself.
}

// Stably sorts the `n` elements of `items` by `compare`, with a parallel merge sort.
template <class T, class Compare>
void stable_sort(T* items, std::size_t n, Compare compare) {
  // Each thread samples 10 elements per thread from its range. With a shorter range, the last thread reads items[n].
  const auto thread_count = static_cast<std::size_t>(omp_get_max_threads());
  if (n < 16 * thread_count * thread_count) return std::stable_sort(items, items + n, compare);
  __gnu_parallel::stable_sort(items, items + n, compare, __gnu_parallel::multiway_mergesort_sampling_tag{});
}

// Sorts the `n` elements of `keys` in place, in the order of is_key_less.
template <class Key>
void sort_keys(Key* keys, std::size_t n) {
  stable_sort(keys, n, [](Key a, Key b) { return is_key_less(a, b); });
}

// Stably sorts the `n` pairs (keys[i], values[i]) in place by key, in the order of is_key_less.
template <class Key>
void sort_pairs(Key* keys, unsigned* values, std::size_t n) {
  struct Pair {
    Key key;
    unsigned value;
  };
  const auto pairs = std::make_unique_for_overwrite<Pair[]>(n);
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) pairs[i] = {keys[i], values[i]};
  stable_sort(pairs.get(), n, [](const Pair& a, const Pair& b) { return is_key_less(a.key, b.key); });
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) {
    keys[i] = pairs[i].key;
    values[i] = pairs[i].value;
  }
}

// The order of is_key_less as a comparator.
struct KeyLess {
  template <class Key>
  bool operator()(Key a, Key b) const {
    return is_key_less(a, b);
  }
};

// The reverse order, in which NaN is first.
struct KeyGreater {
  template <class Key>
  bool operator()(Key a, Key b) const {
    return is_key_less(b, a);
  }
};

// Stably sorts items[offsets[s]] to items[offsets[s + 1] - 1] in place by `compare`, for each s < `segment_count`. To
// sort pairs, pass an array of structs.
template <class T, class Offset, class Compare = KeyLess>
void segmented_sort(T* items, const Offset* offsets, std::size_t segment_count, Compare compare = {}) {
  // All threads sort a long segment together, and each short segment is sorted by one thread.
  constexpr std::size_t kMinParallelLength = std::size_t{1} << 20;
  const auto get_length = [=](std::size_t segment) {
    return static_cast<std::size_t>(offsets[segment + 1] - offsets[segment]);
  };
#pragma omp parallel for
  for (std::size_t segment = 0; segment < segment_count; ++segment) {
    if (get_length(segment) < kMinParallelLength) {
      std::stable_sort(items + offsets[segment], items + offsets[segment + 1], compare);
    }
  }
  for (std::size_t segment = 0; segment < segment_count; ++segment) {
    if (get_length(segment) >= kMinParallelLength) {
      reference::stable_sort(items + offsets[segment], get_length(segment), compare);
    }
  }
}

// Writes the first `k` of the `n` elements of `in` in the order of `compare` to `out`, in that order. Equivalent
// elements keep their order, as in a stable sort. Requires `k` <= `n`.
template <class T, class Compare = KeyGreater>
void top_k(const T* in, T* out, std::size_t n, std::size_t k, Compare compare = {}) {
  if (k == 0) return;
  std::partial_sort_copy(in, in + n, out, out + k, compare);
  // The partial sort is not stable, so it only provides the threshold.
  const T threshold = out[k - 1];
  std::vector<T> candidates;
  std::size_t tie_count = 0;
  for (std::size_t i = 0; i < n; ++i) {
    if (compare(threshold, in[i])) continue;
    if (compare(in[i], threshold) || tie_count++ < k) candidates.push_back(in[i]);
  }
  std::stable_sort(candidates.begin(), candidates.end(), compare);
  std::copy_n(candidates.begin(), k, out);
}

}  // namespace reference
