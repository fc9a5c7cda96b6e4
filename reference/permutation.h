#pragma once

#include <cstddef>

namespace reference {

// Writes the outer product of `h` and row `pos` of `a` to the `m` by `m` matrix `y`. Both matrices are row-major.
inline void outer_row(const double* h, const double* a, double* y, std::size_t m, std::size_t pos) {
#pragma omp parallel for
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < m; ++j) y[i * m + j] = h[i] * a[pos * m + j];
  }
}

// Sets out[i] = in[map[i]] for each i < `n`. `map` may contain duplicate indices.
template <class T>
void gather(const T* in, const unsigned* map, T* out, std::size_t n) {
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) out[i] = in[map[i]];
}

// Sets out[map[i]] = in[i] for each i < `n`. `map` must not contain duplicate indices.
template <class T>
void scatter(const T* in, const unsigned* map, T* out, std::size_t n) {
#pragma omp parallel for
  for (std::size_t i = 0; i < n; ++i) out[map[i]] = in[i];
}

// Writes the product of a sparse matrix and the vector `x` to the `row_count` elements of `y`. The matrix is in
// compressed sparse row (CSR) format: row r has values[i] in column columns[i], for offsets[r] <= i < offsets[r + 1].
inline void multiply_csr(const int* offsets, const int* columns, const float* values, const float* x, float* y,
                         std::size_t row_count) {
#pragma omp parallel for
  for (std::size_t row = 0; row < row_count; ++row) {
    double sum = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; ++i) sum += double{values[i]} * x[columns[i]];
    y[row] = static_cast<float>(sum);
  }
}

}  // namespace reference
