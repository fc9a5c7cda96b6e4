// A merge sort of all segments at once, with one thread per key. The longest segment determines the number of passes.
#include <cstddef>
#include <utility>

#include "bench/harness/variant.h"
#include "labs/common/binary_search.cuh"
#include "labs/common/block_reduce.cuh"
#include "labs/common/grid.cuh"
#include "labs/common/merge_pass.cuh"

namespace problems {
namespace {

// Writes the segment of each of the `n` keys to `segments`, and raises `*max_length` to the maximum segment length.
__global__ void find_segments(const int* offsets, unsigned* segments, int* max_length, std::size_t n,
                              std::size_t segment_count) {
  const std::size_t i = get_global_index();
  int length = 0;
  if (i < n) {
    const std::size_t segment = find_segment(offsets, segment_count, i);
    segments[i] = static_cast<unsigned>(segment);
    length = offsets[segment + 1] - offsets[segment];
  }
  length = block_reduce(length, Maximum{});
  if (threadIdx.x == 0) atomicMax(max_length, length);
}

__global__ void merge_runs(const unsigned* keys, unsigned* out, const int* offsets, const unsigned* segments,
                           std::size_t n, std::size_t run_length) {
  const std::size_t i = get_global_index();
  if (i >= n) return;
  const std::size_t begin = offsets[segments[i]];
  const std::size_t end = offsets[segments[i] + 1];
  const auto less = [](unsigned a, unsigned b) { return a < b; };
  out[begin + compute_merged_index(keys + begin, end - begin, i - begin, run_length, less)] = keys[i];
}

void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  auto* const segments = bench::scratch<unsigned>(n);
  auto* const alternate_keys = bench::scratch<unsigned>(n);
  auto* const device_max_length = bench::scratch<int>(1);
  bench::check(cudaMemsetAsync(device_max_length, 0, sizeof(int)));
  find_segments<<<get_block_count(n), kThreadsPerBlock>>>(offsets, segments, device_max_length, n, segment_count);
  int max_length = 0;
  bench::check(cudaMemcpy(&max_length, device_max_length, sizeof(int), cudaMemcpyDeviceToHost));
  // An even number of passes leaves the result in `keys`.
  for (std::size_t run_length = 1; std::cmp_less(run_length, max_length); run_length *= 4) {
    merge_runs<<<get_block_count(n), kThreadsPerBlock>>>(keys, alternate_keys, offsets, segments, n, run_length);
    merge_runs<<<get_block_count(n), kThreadsPerBlock>>>(alternate_keys, keys, offsets, segments, n, 2 * run_length);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
