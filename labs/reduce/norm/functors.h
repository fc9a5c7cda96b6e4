#pragma once

#include <cuda_runtime_api.h>

#include <cmath>

namespace problems {

struct Square {
  __host__ __device__ float operator()(float x) const { return x * x; }
};

struct SquareRoot {
  __host__ __device__ float operator()(float x) const { return sqrtf(x); }
};

}  // namespace problems
