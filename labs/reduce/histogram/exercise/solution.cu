// Each block counts many samples in shared memory, and then adds its counts to the global ones. The bins that do not
// fit in shared memory are counted directly in global memory.
#include <algorithm>
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;
constexpr std::size_t kMinSamplesPerBlock = std::size_t{16} * kThreadsPerBlock;
constexpr std::size_t kMaxBlockCount = 1024;  // Gives high occupancy on a large GPU.
constexpr std::size_t kMaxPrivateBinCount = 4096;

__global__ void count_samples(const int* in, unsigned* counts, std::size_t n, unsigned private_bin_count) {
  __shared__ unsigned private_counts[kMaxPrivateBinCount];
  for (unsigned bin = threadIdx.x; bin < private_bin_count; bin += blockDim.x) private_counts[bin] = 0;
  __syncthreads();

  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const auto bin = static_cast<unsigned>(in[i]);
    if (bin < private_bin_count) {
      atomicAdd(&private_counts[bin], 1U);
    } else {
      atomicAdd(&counts[bin], 1U);
    }
  }
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < private_bin_count; bin += blockDim.x) {
    if (private_counts[bin] > 0) atomicAdd(&counts[bin], private_counts[bin]);
  }
}

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  const auto block_count =
      static_cast<unsigned>(std::min((n + kMinSamplesPerBlock - 1) / kMinSamplesPerBlock, kMaxBlockCount));
  const auto private_bin_count = static_cast<unsigned>(std::min(bin_count, kMaxPrivateBinCount));
  cudaMemsetAsync(counts, 0, bin_count * sizeof(unsigned));
  count_samples<<<block_count, kThreadsPerBlock>>>(in, counts, n, private_bin_count);
}
