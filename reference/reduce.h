#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#include "reference/accumulator.h"

namespace reference {

// Writes the sum of `init` and the `n` elements of `in` to `*out`.
template <class T, class Sum>
void sum(const T* in, Sum* out, std::size_t n, Sum init) {
  Accumulator<Sum> total = init;
#pragma omp parallel for reduction(+ : total)
  for (std::size_t i = 0; i < n; ++i) total += in[i];
  *out = static_cast<Sum>(total);
}

// Writes the maximum of `init` and the `n` elements of `in` to `*out`.
template <class T>
void max(const T* in, T* out, std::size_t n, T init) {
  T maximum = init;
#pragma omp parallel for reduction(max : maximum)
  for (std::size_t i = 0; i < n; ++i) maximum = in[i] > maximum ? in[i] : maximum;
  *out = maximum;
}

// Writes the Euclidean (L2) norm of the `n` elements of `in` to `*out`.
inline void norm(const float* in, float* out, std::size_t n) {
  double sum_of_squares = 0;
#pragma omp parallel for reduction(+ : sum_of_squares)
  for (std::size_t i = 0; i < n; ++i) sum_of_squares += double{in[i]} * in[i];
  *out = static_cast<float>(std::sqrt(sum_of_squares));
}

// Sets out[s] to the left fold by `op` of `init` and in[offsets[s]] to in[offsets[s + 1] - 1], for each
// s < `segment_count`. The fold has the type of `init`, so an Accumulator<T> as `init` sums with extra precision.
template <class T, class Offset, class Out, class Sum, class Op = std::plus<>>
void segmented_reduce(const T* in, const Offset* offsets, Out* out, std::size_t segment_count, Sum init, Op op = {}) {
#pragma omp parallel for
  for (std::size_t segment = 0; segment < segment_count; ++segment) {
    Sum sum = init;
    for (Offset i = offsets[segment]; i < offsets[segment + 1]; ++i) sum = static_cast<Sum>(op(sum, in[i]));
    out[segment] = static_cast<Out>(sum);
  }
}

// Sets counts[bin] to the number of the `n` elements of `in` that equal bin, for each bin < `bin_count`. Other elements
// are ignored.
template <class T, class Count>
void histogram(const T* in, Count* counts, std::size_t n, std::size_t bin_count) {
  std::fill_n(counts, bin_count, Count{0});
  for (std::size_t i = 0; i < n; ++i) {
    // The conversion makes a negative element greater than any bin.
    const auto bin = static_cast<std::size_t>(in[i]);
    if (bin < bin_count) ++counts[bin];
  }
}

}  // namespace reference
