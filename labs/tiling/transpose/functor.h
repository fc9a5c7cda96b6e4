#pragma once

#include <cuda_runtime_api.h>

namespace problems {

// Maps a linear index of the output to the linear index of the same element in the input, which has `row_count` rows.
// It uses 32-bit arithmetic, because 64-bit integer division is much slower on a GPU.
struct TransposeIndex {
  unsigned row_count;
  unsigned column_count;

  __host__ __device__ unsigned operator()(unsigned index) const {
    return index % row_count * column_count + index / row_count;
  }
};

}  // namespace problems
