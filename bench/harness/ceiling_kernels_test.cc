// Runs the FMA kernel on the emulator.
#include "bench/harness/ceiling_kernels.h"

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace bench {
namespace {

TEST(FmaKernel, EachThreadExecutesTheDeclaredNumberOfFmas) {
  constexpr std::size_t kThreadCount = 545;  // A full block and a partial block.
  void* memory = nullptr;
  ASSERT_EQ(cudaMallocManaged(&memory, kThreadCount * sizeof(float)), cudaSuccess);
  const std::span results(static_cast<float*>(memory), kThreadCount);
  launch_fma_kernel(results);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(std::ranges::count(results, float{kFmasPerThread}), kThreadCount);
  cudaFree(memory);
}

}  // namespace
}  // namespace bench
