// The loop to measure. problem.cc and every variant include this file, so an edit here changes them all.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstddef>

// Computes one output element. `__host__ __device__` compiles it for both the CPU and the GPU.
struct LoopBody {
  __host__ __device__ float operator()(float x, float y) const { return std::fabs(x - y) * x; }
};

// The sequential loop. Every variant has these parameters, and must compute the same outputs.
inline void run_loop(const float* x, const float* y, float* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = LoopBody{}(x[i], y[i]);
}
