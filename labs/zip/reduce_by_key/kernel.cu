// A key that differs from its predecessor is the head of a run. A scan of the head flags gives each element the index
// of its run, to whose sum it adds its value.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/chunked_scan.cuh"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__device__ unsigned compute_head_flag(const unsigned* keys, std::size_t i) {
  return i == 0 || keys[i] != keys[i - 1] ? 1 : 0;
}

__global__ void count_heads(const unsigned* keys, std::size_t n, unsigned* chunk_counts) {
  sum_chunk(n, chunk_counts, [=](std::size_t i) { return compute_head_flag(keys, i); });
}

__global__ void sum_runs(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values,
                         std::size_t* count, std::size_t n, const unsigned* chunk_counts) {
  scan_chunk(
      n, chunk_counts, [=](std::size_t i) { return compute_head_flag(keys, i); },
      [=](std::size_t i, unsigned preceding_head_count, unsigned head_flag) {
        const unsigned run = preceding_head_count + head_flag - 1;
        if (head_flag == 1) out_keys[run] = keys[i];
        atomicAdd(&out_values[run], values[i]);
        if (i == n - 1) *count = run + 1;
      });
}

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  const unsigned chunk_count = get_capped_block_count(n);
  auto* const chunk_counts = bench::scratch<unsigned>(chunk_count);
  bench::check(cudaMemsetAsync(out_values, 0, n * sizeof(float)));
  count_heads<<<chunk_count, kThreadsPerBlock>>>(keys, n, chunk_counts);
  sum_runs<<<chunk_count, kThreadsPerBlock>>>(keys, values, out_keys, out_values, count, n, chunk_counts);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
