#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace problems {

inline constexpr unsigned kFilterRadius = 2;
inline constexpr unsigned kFilterDim = 2 * kFilterRadius + 1;

// Returns the output at `row` and `column`: the sum of the neighboring elements of `in`, weighted by `filter`.
__host__ __device__ inline float convolve_element(const float* in, const float* filter, std::size_t row_count,
                                                  std::size_t column_count, std::size_t row, std::size_t column) {
  float sum = 0;
  for (unsigned i = 0; i < kFilterDim; ++i) {
    for (unsigned j = 0; j < kFilterDim; ++j) {
      // An index below 0 wraps around to a large unsigned value, so one comparison checks both bounds.
      const std::size_t in_row = row + i - kFilterRadius;
      const std::size_t in_column = column + j - kFilterRadius;
      if (in_row >= row_count || in_column >= column_count) continue;
      sum += filter[i * kFilterDim + j] * in[in_row * column_count + in_column];
    }
  }
  return sum;
}

// Maps a linear index of the output to its value.
struct ConvolveElement {
  const float* in;
  const float* filter;
  unsigned row_count;
  unsigned column_count;

  __host__ __device__ float operator()(unsigned index) const {
    return convolve_element(in, filter, row_count, column_count, index / column_count, index % column_count);
  }
};

}  // namespace problems
