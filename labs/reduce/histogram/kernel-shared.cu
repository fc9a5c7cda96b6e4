// Step 2: privatization. Each block counts its 256 samples in shared memory, and then adds its nonzero counts to the
// global ones.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"
#include "labs/reduce/histogram/block_histogram.cuh"

namespace problems {
namespace {

__global__ void count_samples(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  add_block_histogram(counts, bin_count, [=](auto count_sample) {
    if (get_global_index() < n) count_sample(in[get_global_index()]);
  });
}

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  bench::check(cudaMemsetAsync(counts, 0, bin_count * sizeof(unsigned)));
  count_samples<<<get_block_count(n), kThreadsPerBlock>>>(in, counts, n, bin_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
