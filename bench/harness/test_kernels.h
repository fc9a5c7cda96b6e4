// The GPU code of gpu_device_test.cc. It is separate because nvcc cannot compile the harness's C++23 headers.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace bench::testing {

// Launches one block of `thread_count` threads on `stream`. Each thread computes the whole inclusive scan of `in`.
void launch_serial_scan(const float* in, float* out, std::size_t n, unsigned thread_count = 1,
                        cudaStream_t stream = nullptr);

// Calls thrust::exclusive_scan on the pairs of `a` and `b`, with an operator that is not associative.
void scan_with_product_operator(const int* a, const int* b, int* out, std::size_t n);

}  // namespace bench::testing
