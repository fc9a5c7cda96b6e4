#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace problems {

// Returns the dot product of row `row` of `a`, which has `k` columns, and column `column` of `b`, which has `n`.
__host__ __device__ inline float compute_dot_product(const float* a, const float* b, std::size_t n, std::size_t k,
                                                     std::size_t row, std::size_t column) {
  float sum = 0;
  for (std::size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  return sum;
}

// Maps a linear index of the product of `a` and `b` to its value.
struct ProductElement {
  const float* a;
  const float* b;
  std::size_t n;
  std::size_t k;

  __host__ __device__ float operator()(std::size_t index) const {
    return compute_dot_product(a, b, n, k, index / n, index % n);
  }
};

}  // namespace problems
