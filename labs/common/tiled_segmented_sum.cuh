// A load-balanced segmented sum. Each block processes a tile of consecutive terms, whatever the lengths of the
// segments.
#pragma once

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/binary_search.cuh"
#include "labs/common/grid.cuh"

namespace problems {

inline constexpr unsigned kTermsPerTile = 8 * kThreadsPerBlock;

template <class LoadTerm>
__global__ void sum_tile_segments(LoadTerm load_term, const int* offsets, float* sums, std::size_t n,
                                  std::size_t segment_count) {
  __shared__ float terms[kTermsPerTile];
  const std::size_t tile_begin = std::size_t{blockIdx.x} * kTermsPerTile;
#pragma unroll
  for (unsigned item = 0; item < kTermsPerTile / kThreadsPerBlock; ++item) {
    const unsigned i = item * kThreadsPerBlock + threadIdx.x;
    terms[i] = tile_begin + i < n ? load_term(tile_begin + i) : 0;
  }
  const std::size_t first_segment = find_segment(offsets, segment_count, tile_begin);
  __syncthreads();

  for (std::size_t segment = first_segment + threadIdx.x; segment < segment_count; segment += kThreadsPerBlock) {
    // The part of the segment that lies in this tile.
    const int begin = max(offsets[segment] - static_cast<int>(tile_begin), 0);
    const int end = min(offsets[segment + 1] - static_cast<int>(tile_begin), int{kTermsPerTile});
    if (begin >= int{kTermsPerTile}) break;
    float sum = 0;
    for (int i = begin; i < end; ++i) sum += terms[i];
    if (begin < end) atomicAdd(&sums[segment], sum);
  }
}

// Sets sums[s] to the sum of load_term(i) for offsets[s] <= i < offsets[s + 1], for each s < `segment_count`. The
// segments must cover the `n` terms.
template <class LoadTerm>
void launch_tiled_segmented_sum(LoadTerm load_term, const int* offsets, float* sums, std::size_t n,
                                std::size_t segment_count) {
  const auto tile_count = static_cast<unsigned>((n + kTermsPerTile - 1) / kTermsPerTile);
  bench::check(cudaMemsetAsync(sums, 0, segment_count * sizeof(float)));
  sum_tile_segments<<<tile_count, kThreadsPerBlock>>>(load_term, offsets, sums, n, segment_count);
}

}  // namespace problems
