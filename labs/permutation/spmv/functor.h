#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace problems {

// Returns the product of the nonzero element `i` and the element of `x` for its column.
struct GatherProduct {
  const int* columns;
  const float* values;
  const float* x;

  __host__ __device__ float operator()(std::size_t i) const { return values[i] * x[columns[i]]; }
};

}  // namespace problems
