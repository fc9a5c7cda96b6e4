#include <cuda_runtime.h>

#include "bench/harness/ceiling_kernels.h"

namespace bench {
namespace {

constexpr unsigned kThreadsPerBlock = 512;
constexpr unsigned kLoadsPerThread = 8;
constexpr std::size_t kLoadsPerBlock = std::size_t{kThreadsPerBlock} * kLoadsPerThread;

__global__ void read_all(uint4* data, std::size_t count) {
  unsigned combined_bits = 0;
#pragma unroll
  for (unsigned load_index = 0; load_index < kLoadsPerThread; ++load_index) {
    const std::size_t i = blockIdx.x * kLoadsPerBlock + std::size_t{load_index} * kThreadsPerBlock + threadIdx.x;
    const uint4 words = data[i < count ? i : 0];
    combined_bits |= words.x | words.y | words.z | words.w;
  }
  // `data` is zero-filled, so this store never executes. It prevents dead-code elimination of the loads.
  if (combined_bits != 0) data->x = combined_bits;
}

// Independent dependency chains hide the latency of an FMA.
constexpr unsigned kChainsPerThread = 8;

// `multiplier` and `addend` are both 1. They are parameters so that the compiler cannot simplify the FMAs.
__global__ void count_fmas(float* results, std::size_t count, float multiplier, float addend) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreadsPerBlock + threadIdx.x;
  if (i >= count) return;
  const auto get_initial_value = [](unsigned chain) { return static_cast<float>(threadIdx.x + chain); };
  float accumulators[kChainsPerThread];
#pragma unroll
  for (unsigned chain = 0; chain < kChainsPerThread; ++chain) accumulators[chain] = get_initial_value(chain);
#pragma unroll 64
  for (unsigned step = 0; step < kFmasPerThread / kChainsPerThread; ++step) {
#pragma unroll
    for (float& accumulator : accumulators) accumulator = fmaf(accumulator, multiplier, addend);
  }
  float fma_count = 0;
#pragma unroll
  for (unsigned chain = 0; chain < kChainsPerThread; ++chain)
    fma_count += accumulators[chain] - get_initial_value(chain);
  results[i] = fma_count;
}

}  // namespace

void launch_read_kernel(std::span<std::byte> bytes) {
  const std::size_t count = bytes.size() / sizeof(uint4);
  const auto block_count = static_cast<unsigned>((count + kLoadsPerBlock - 1) / kLoadsPerBlock);
  read_all<<<block_count, kThreadsPerBlock>>>(reinterpret_cast<uint4*>(bytes.data()), count);
}

void launch_fma_kernel(std::span<float> results) {
  const auto block_count = static_cast<unsigned>((results.size() + kThreadsPerBlock - 1) / kThreadsPerBlock);
  count_fmas<<<block_count, kThreadsPerBlock>>>(results.data(), results.size(), 1.0F, 1.0F);
}

int query_read_kernel_arch() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, read_all) == cudaSuccess ? attributes.ptxVersion : 0;
}

}  // namespace bench
