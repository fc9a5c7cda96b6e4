// Step 3: thread coarsening. Each thread counts many samples in a grid-stride loop, which amortizes the global atomics
// at the end of each block.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"
#include "labs/reduce/histogram/block_histogram.cuh"

namespace problems {
namespace {

constexpr unsigned kMinSamplesPerThread = 16;

__global__ void count_samples(const int* __restrict__ in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  add_block_histogram(counts, bin_count, [=](auto count_sample) {
#pragma unroll 8
    for (std::size_t i = get_global_index(); i < n; i += get_grid_thread_count()) count_sample(in[i]);
  });
}

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  const unsigned block_count = get_capped_block_count((n + kMinSamplesPerThread - 1) / kMinSamplesPerThread);
  bench::check(cudaMemsetAsync(counts, 0, bin_count * sizeof(unsigned)));
  count_samples<<<block_count, kThreadsPerBlock>>>(in, counts, n, bin_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
