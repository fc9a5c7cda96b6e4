#pragma once

#include <cstddef>

namespace reference {

// Sets out[i] = a[i] + b[i] for each i < `n`.
inline void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
}

// For each i < `n`, sets out[i] to min((a[i] - b[i])^2, 255), or to 0 if a[i] < b[i].
inline void clamped_square(const float* a, const float* b, float* out, std::size_t n) {
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) {
    const float difference = a[i] - b[i];
    out[i] = difference * difference;
    if (out[i] > 255) out[i] = 255;
    if (difference < 0) out[i] = 0;
  }
}

// Replaces h[pos] with its reciprocal, and each other of the `n` elements h[i] with -h[i] / value.
inline void pivot_invert(double* h, std::size_t n, std::size_t pos, double value) {
  const double pivot = h[pos];
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) h[i] = -h[i] / value;
  h[pos] = 1 / pivot;
}

}  // namespace reference
