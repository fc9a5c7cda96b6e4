#pragma once

#include <cstddef>

#include "labs/common/grid.cuh"

namespace problems {

// Adds one block's samples to the `bin_count` elements of `counts`. for_each_sample(count_sample) must call
// count_sample(bin) for each sample of the calling thread. All threads of the block must call this function.
template <class ForEachSample>
__device__ void add_block_histogram(unsigned* counts, std::size_t bin_count, ForEachSample for_each_sample) {
  constexpr std::size_t kMaxPrivateBinCount = 4096;
  __shared__ unsigned private_counts[kMaxPrivateBinCount];
  const auto private_bin_count = static_cast<unsigned>(min(bin_count, kMaxPrivateBinCount));
  for (unsigned bin = threadIdx.x; bin < private_bin_count; bin += kThreadsPerBlock) private_counts[bin] = 0;
  __syncthreads();

  for_each_sample([&](unsigned bin) {
    if (bin < private_bin_count) {
      atomicAdd(&private_counts[bin], 1U);
    } else {
      atomicAdd(&counts[bin], 1U);
    }
  });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < private_bin_count; bin += kThreadsPerBlock) {
    if (private_counts[bin] > 0) atomicAdd(&counts[bin], private_counts[bin]);
  }
}

}  // namespace problems
