// Step 1: one thread per sample, and one atomicAdd in global memory for each. The increments of a bin are serialized.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void count_samples(const int* in, unsigned* counts, std::size_t n) {
  const std::size_t i = get_global_index();
  if (i < n) atomicAdd(&counts[in[i]], 1U);
}

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  bench::check(cudaMemsetAsync(counts, 0, bin_count * sizeof(unsigned)));
  count_samples<<<get_block_count(n), kThreadsPerBlock>>>(in, counts, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
