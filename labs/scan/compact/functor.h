#pragma once

#include <cuda_runtime_api.h>

namespace problems {

struct IsPositive {
  template <class T>
  __host__ __device__ bool operator()(T value) const {
    return value > 0;
  }
};

}  // namespace problems
