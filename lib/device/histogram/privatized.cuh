// The histogram's privatized path, for bins that fit in the shared memory of a few blocks. A group has one block for
// each window of the bins. Its blocks read the same tiles at about the same time, so all but the first read hit in L2.
#pragma once

#include <cstddef>

#include "lib/core/launch.cuh"
#include "lib/device/histogram/load_bins.cuh"
#include "lib/device/histogram/plan.cuh"
#include "lib/device/histogram/shared_histogram.cuh"

namespace prim::detail {

// Block b counts window b % window_count of the tiles of group b / window_count. Each warp loads its own tiles, and
// consecutive tiles belong to different groups, so that a small input uses several SMs.
template <class Shape, View In, class Counter>
__global__ void __launch_bounds__(kWindowThreads, clamp_blocks_per_sm(kWindowThreads, Shape::kMinBlocksPerSm))
    privatized_histogram_kernel(In in, Extent extent, Counter* counts, unsigned bin_count, unsigned window_bins,
                                unsigned window_count) {
  const unsigned first_bin = blockIdx.x % window_count * window_bins;
  const unsigned valid_bins = select_min(window_bins, bin_count - first_bin);
  const SharedHistogram histogram(valid_bins);
  const unsigned group_count = gridDim.x / window_count;
  const unsigned tile_stride = group_count * (kWindowThreads / kWarpSize);
  for (std::size_t tile_index = threadIdx.x / kWarpSize * group_count + blockIdx.x / window_count;
       tile_index < extent.get_tile_count<Shape>(); tile_index += tile_stride) {
    const auto bins = load_bins<Shape>(in, extent, tile_index, first_bin, valid_bins);
#pragma unroll
    for (const unsigned bin : bins.items) histogram.increment_bin(bin);
  }
  wait_for_prerequisite_grid();
  histogram.add_to_counts(counts + first_bin, valid_bins);
}

// Enqueues the privatized path, which adds `n` > 0 samples to `counts`. It must directly follow enqueue_zero_fill,
// because its kernel reads `in` before it waits for the prerequisite grid.
template <class Shape, View In, class Counter>
void enqueue_privatized_histogram(In in, Counter* counts, std::size_t n, std::size_t bin_count,
                                  const HistogramPlan& plan, cudaStream_t stream) {
  const Extent extent = make_peeled_extent<Shape>(n, in);
  const std::size_t max_groups = ceil_div(n, select_max(kMinSamplesPerGroup, plan.window_bins));
  const std::size_t resident_groups = plan.sm_count * Shape::kMinBlocksPerSm / plan.window_count;
  const std::size_t group_count = select_max(select_min(resident_groups, max_groups), ceil_div(n, kMaxSamplesPerBlock));
  launch_kernel(privatized_histogram_kernel<Shape, In, Counter>,
                {group_count * plan.window_count, kWindowThreads, stream, LaunchMode::kProgrammaticDependent,
                 SharedHistogram::get_shared_bytes(plan.window_bins), plan.max_shared_bytes},
                in, extent, counts, static_cast<unsigned>(bin_count), static_cast<unsigned>(plan.window_bins),
                static_cast<unsigned>(plan.window_count));
}

}  // namespace prim::detail
