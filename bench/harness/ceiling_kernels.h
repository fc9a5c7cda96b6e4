// The kernels that measure read bandwidth and FP32 throughput. The first also flushes the L2 cache.
#pragma once

#include <cstddef>
#include <span>

namespace bench {

// Launches a kernel on the default stream that reads `bytes` with vectorized loads. `bytes` must be zero-filled device
// memory.
void launch_read_kernel(std::span<std::byte> bytes);

inline constexpr unsigned kFmasPerThread = 8192;

// Launches a kernel on the default stream with one thread for each element of `results`, which must be device memory.
// Each thread executes kFmasPerThread FP32 fused multiply-adds (FMAs), and stores the number that it executed.
void launch_fma_kernel(std::span<float> results);

// Returns the compute capability that the loaded kernel was compiled for, or 0 if no compiled version runs on this GPU.
int query_read_kernel_arch();

}  // namespace bench
