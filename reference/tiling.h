// The oracles of the problems on matrices. Every matrix is row-major.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "reference/accumulator.h"

namespace reference {

// Writes the transpose of the `row_count` by `column_count` matrix `in` to `out`.
inline void transpose(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
#pragma omp parallel for
  for (std::size_t i = 0; i < row_count * column_count; ++i) {
    out[i % column_count * row_count + i / column_count] = in[i];
  }
}

// Sets each element of `out` to the sum of the elements of `in` within `Radius` rows and columns of it, weighted by the
// square matrix `filter`, which is not flipped. Elements outside the `row_count` by `column_count` matrix count as 0.
template <std::size_t Radius>
void convolve(const float* in, const float* filter, float* out, std::size_t row_count, std::size_t column_count) {
#pragma omp parallel for
  for (std::size_t row = 0; row < row_count; ++row) {
    for (std::size_t column = 0; column < column_count; ++column) {
      Accumulator<float> sum = 0;
      for (std::size_t r = row - std::min(row, Radius); r < std::min(row + Radius + 1, row_count); ++r) {
        for (std::size_t c = column - std::min(column, Radius); c < std::min(column + Radius + 1, column_count); ++c) {
          const Accumulator<float> weight = filter[(r + Radius - row) * (2 * Radius + 1) + (c + Radius - column)];
          sum += weight * in[r * column_count + c];
        }
      }
      out[row * column_count + column] = static_cast<float>(sum);
    }
  }
}

// Writes the product of the `m` by `k` matrix `a` and the `k` by `n` matrix `b` to `c`.
inline void multiply_matrices(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
#pragma omp parallel for
  for (std::size_t row = 0; row < m; ++row) {
    std::vector<Accumulator<float>> sums(n);
    for (std::size_t i = 0; i < k; ++i) {
      const Accumulator<float> factor = a[row * k + i];
      for (std::size_t column = 0; column < n; ++column) sums[column] += factor * b[i * n + column];
    }
    for (std::size_t column = 0; column < n; ++column) c[row * n + column] = static_cast<float>(sums[column]);
  }
}

}  // namespace reference
