// The histogram's partitioned path, for many windows of bins. It moves 8 bytes for each 4-byte sample, in two kernels:
//
//   partition_samples_kernel  partitions each tile by window, and writes each sample's 16-bit offset in its window
//   count_runs_kernel         counts the runs of each window in shared memory
//
// A run is one tile's samples for one window. More than kMaxWindowsPerPass windows take several passes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "lib/block/partition.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/scratch.cuh"
#include "lib/device/histogram/load_bins.cuh"
#include "lib/device/histogram/plan.cuh"
#include "lib/device/histogram/shared_histogram.cuh"

namespace prim::detail {

inline constexpr unsigned kSamplesPerVector = kPackWidth<std::uint16_t>;

// One batch of samples, after each of its tiles has been partitioned by the windows of one pass.
struct PartitionedSamples {
  std::uint16_t* samples;      // The low 16 bits of each sample's offset from `first_bin`.
  std::uint16_t* run_offsets;  // For each tile, the offset of each run within the tile, and the end of the last run.
  unsigned* window_sizes;      // The number of samples in each window.
  unsigned tile_count;
  unsigned first_bin;
  unsigned window_count;
  int window_bits;

  [[nodiscard]] __device__ std::uint16_t& get_run_offset(unsigned tile, unsigned window) const {
    return run_offsets[tile * (window_count + 1) + window];
  }
};

// Partitions tile first_tile + blockIdx.x of `in`, and writes it to tile blockIdx.x of `batch`. Atomics that return a
// rank are serialized on one address, so each window has up to one bucket per lane.
template <class Shape, View In>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_samples_kernel(In in, Extent extent, std::size_t first_tile, unsigned buckets_per_window,
                             PartitionedSamples batch) {
  constexpr int kItemsPerThread = Shape::kTileItems / Shape::kBlockThreads;
  __shared__ SharedArray<std::uint16_t, Shape::kTileItems> staged_samples;
  __shared__ BlockPartition<Shape::kBlockThreads, kHistogramBucketCount / Shape::kBlockThreads> partition;
  // If one window has all samples, the lanes' ranks are kTileItems / kWarpSize apart. Swizzling the vectors spreads
  // them over the banks.
  const auto swizzle_rank = [](unsigned rank) {
    return rank ^ (rank / (Shape::kTileItems / kWarpSize) % 8 * kSamplesPerVector);
  };
  const unsigned lane_bucket = threadIdx.x % kWarpSize % buckets_per_window;
  unsigned pass_bins = batch.window_count << batch.window_bits;
  const auto get_bucket = [&](unsigned bin) {
    return bin < pass_bins ? (bin >> batch.window_bits) * buckets_per_window + lane_bucket
                           : partition.get_dummy_bucket();
  };
  const auto get_run_offset = [&](unsigned window) {
    return window == 0 ? 0 : partition.get_next_rank(window * buckets_per_window - 1);
  };

  wait_for_prerequisite_grid();
  const auto bins = load_bins<Shape>(in, extent, first_tile + blockIdx.x, batch.first_bin, pass_bins);
  partition.clear();
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kItemsPerThread; ++i) partition.count_item(get_bucket(bins[i]));
  const unsigned valid_samples = partition.compute_layout().item_count;
  // Adding an opaque zero makes the compiler recompute the buckets, which avoids register spills.
  batch.window_bits += static_cast<int>(get_opaque_zero());
  pass_bins += get_opaque_zero();
#pragma unroll
  for (int i = 0; i < kItemsPerThread; ++i) {
    const unsigned rank = partition.allocate_rank(get_bucket(bins[i]));
    if (bins[i] < pass_bins) staged_samples[swizzle_rank(rank)] = static_cast<std::uint16_t>(bins[i]);
  }
  // The last vector is stored whole, so the ranks after the last sample must be initialized.
  if (threadIdx.x < kSamplesPerVector && valid_samples + threadIdx.x < Shape::kTileItems)
    staged_samples[swizzle_rank(valid_samples + threadIdx.x)] = 0;
  __syncthreads();

  std::uint16_t* const tile_samples = batch.samples + std::size_t{blockIdx.x} * Shape::kTileItems;
#pragma unroll
  for (unsigned row = 0; row < Shape::kTileItems / kSamplesPerVector; row += Shape::kBlockThreads) {
    const unsigned rank = (row + threadIdx.x) * kSamplesPerVector;
    if (rank < valid_samples) {
      *reinterpret_cast<uint4*>(tile_samples + rank) = *reinterpret_cast<uint4*>(&staged_samples[swizzle_rank(rank)]);
    }
  }
  for (unsigned window = threadIdx.x; window <= batch.window_count; window += Shape::kBlockThreads) {
    const unsigned run_offset = get_run_offset(window);
    batch.get_run_offset(blockIdx.x, window) = static_cast<std::uint16_t>(run_offset);
    const unsigned run_size = window < batch.window_count ? get_run_offset(window + 1) - run_offset : 0;
    if (run_size > 0) atomicAdd(&batch.window_sizes[window], run_size);
  }
}

// Counts samples[i] & bin_mask for each i in [run_begin, run_end) of each lane. All 32 lanes must call it. The vectors
// that overlap the 32 runs are distributed evenly over the lanes, whatever the lengths of the runs.
__device__ inline void count_warp_runs(const std::uint16_t* samples, unsigned run_begin, unsigned run_end,
                                       unsigned bin_mask, const SharedHistogram& histogram, unsigned discarded_bin) {
  constexpr int kLoadsInFlight = 4;
  const unsigned run_vectors =
      run_begin == run_end ? 0 : ceil_div(run_end, kSamplesPerVector) - run_begin / kSamplesPerVector;
  const ScanResult<unsigned> scan = warp_scan(run_vectors, Plus{});
  const unsigned first_vector = scan.exclusive_prefix.has_value ? scan.exclusive_prefix.value : 0;
  for (unsigned base_vector = 0; base_vector < scan.aggregate; base_vector += kLoadsInFlight * kWarpSize) {
    Pack<uint4, kLoadsInFlight> vectors;
    Pack<unsigned, kLoadsInFlight> valid_masks;  // Bit i is set if sample i of the vector is in the run.
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const unsigned vector = base_vector + static_cast<unsigned>(i * kWarpSize + get_lane_index());
      int source_lane = 0;  // The last lane whose `first_vector` is at most `vector`.
#pragma unroll
      for (int step = kWarpSize / 2; step > 0; step /= 2) {
        if (shuffle_from_lane(first_vector, source_lane + step) <= vector) source_lane += step;
      }
      const unsigned begin = shuffle_from_lane(run_begin, source_lane);
      const unsigned end = shuffle_from_lane(run_end, source_lane);
      const unsigned offset =
          (begin / kSamplesPerVector + vector - shuffle_from_lane(first_vector, source_lane)) * kSamplesPerVector;
      const bool is_valid = vector < scan.aggregate;
      vectors[i] = is_valid ? *reinterpret_cast<const uint4*>(samples + offset) : uint4{};
      valid_masks[i] =
          is_valid ? (1U << select_min(end - offset, kSamplesPerVector)) - (1U << (select_max(begin, offset) - offset))
                   : 0;
    }
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const auto words = split_into_words(vectors[i]);
#pragma unroll
      for (int item = 0; item < int{kSamplesPerVector}; ++item) {
        const unsigned bin = words[item / 2] >> (item % 2 * 16) & bin_mask;
        histogram.increment_bin((valid_masks[i] >> item & 1) != 0 ? bin : discarded_bin);
      }
    }
  }
}

// Adds `batch` to `counts`. Each window gets one block per `samples_per_block` of its samples, so skewed samples are
// load-balanced. The warps of those blocks take the tiles in round-robin order, so sorted samples are too.
template <int TileItems, class Counter>
__global__ void __launch_bounds__(kWindowThreads, 1)
    count_runs_kernel(PartitionedSamples batch, unsigned samples_per_block, Counter* counts, unsigned bin_count) {
  struct WorkItem {
    unsigned window;
    unsigned block_rank;  // The index of this block among the `block_count` blocks of the window.
    unsigned block_count;
  };
  __shared__ WorkItem shared_work_item;
  wait_for_prerequisite_grid();
  const unsigned block_count =
      threadIdx.x < batch.window_count ? ceil_div(batch.window_sizes[threadIdx.x], samples_per_block) : 0;
  const auto [first_block, total_blocks] = block_exclusive_sum<kWindowThreads / kWarpSize>(block_count);
  if (blockIdx.x >= total_blocks) return;
  if (blockIdx.x - first_block.value < block_count)
    shared_work_item = {threadIdx.x, blockIdx.x - first_block.value, block_count};
  const unsigned window_bins = 1U << batch.window_bits;
  const SharedHistogram histogram(window_bins);
  const WorkItem work_item = shared_work_item;

  const unsigned warp_count = work_item.block_count * (kWindowThreads / kWarpSize);
  for (unsigned first_tile = threadIdx.x / kWarpSize * work_item.block_count + work_item.block_rank;
       first_tile < batch.tile_count; first_tile += warp_count * kWarpSize) {
    const unsigned tile = first_tile + threadIdx.x % kWarpSize * warp_count;
    const auto load_run_offset = [&](unsigned window) {
      return tile < batch.tile_count ? tile * TileItems + batch.get_run_offset(tile, window) : 0;
    };
    count_warp_runs(batch.samples, load_run_offset(work_item.window), load_run_offset(work_item.window + 1),
                    window_bins - 1, histogram, window_bins);
  }
  const unsigned first_bin = batch.first_bin + work_item.window * window_bins;
  histogram.add_to_counts(counts + first_bin, select_min(window_bins, bin_count - first_bin));
}

// The scratch arrays of one batch of the partitioned path, for tiles of TileItems samples.
template <std::size_t TileItems>
struct PartitionedSamplesLayout {
  // Appends the arrays for `n` samples to `layout`. A misaligned input has one more tile than an aligned input.
  PartitionedSamplesLayout(std::size_t n, const HistogramPlan& plan, ScratchLayout& layout)
      : tile_count(ceil_div(select_min(n, plan.max_batch_samples), TileItems) + 1),
        samples_offset(layout.add_array<std::uint16_t>(tile_count * TileItems)),
        run_offsets_offset(
            layout.add_array<std::uint16_t>(tile_count * (select_min(plan.window_count, kMaxWindowsPerPass) + 1))),
        window_sizes_offset(layout.add_array<unsigned>(kMaxWindowsPerPass)) {}

  std::size_t tile_count;
  std::size_t samples_offset, run_offsets_offset, window_sizes_offset;
};

// Enqueues the partitioned path, which adds `n` > 0 samples to `counts`.
template <class Shape, View In, class Counter>
void enqueue_partitioned_histogram(In in, Counter* counts, std::size_t n, std::size_t bin_count,
                                   const HistogramPlan& plan, const PartitionedSamplesLayout<Shape::kTileItems>& layout,
                                   const Scratch& scratch) {
  const Extent extent = make_peeled_extent<Shape>(n, in);
  const std::size_t tile_count = extent.get_tile_count<Shape>();
  const auto enqueue_pass = [&](std::size_t first_tile, std::size_t first_window) {
    const PartitionedSamples batch{
        .samples = scratch.get_pointer<std::uint16_t>(layout.samples_offset),
        .run_offsets = scratch.get_pointer<std::uint16_t>(layout.run_offsets_offset),
        .window_sizes = scratch.get_pointer<unsigned>(layout.window_sizes_offset),
        .tile_count = static_cast<unsigned>(select_min(layout.tile_count, tile_count - first_tile)),
        .first_bin = static_cast<unsigned>(first_window * plan.window_bins),
        .window_count = static_cast<unsigned>(select_min(kMaxWindowsPerPass, plan.window_count - first_window)),
        .window_bits = std::countr_zero(plan.window_bins)};
    const LaunchMode mode = enqueue_zero_fill(batch.window_sizes, batch.window_count, scratch.stream());
    launch_kernel(partition_samples_kernel<Shape, In>, {batch.tile_count, Shape::kBlockThreads, scratch.stream(), mode},
                  in, extent, first_tile, select_min(kHistogramBucketCount / batch.window_count, unsigned{kWarpSize}),
                  batch);

    const std::size_t max_samples = std::size_t{batch.tile_count} * Shape::kTileItems;
    const std::size_t samples_per_block =
        select_max(ceil_div(max_samples, kCountRunsBlocksPerSm * plan.sm_count), plan.window_bins);
    launch_kernel(count_runs_kernel<Shape::kTileItems, Counter>,
                  {batch.window_count + max_samples / samples_per_block, kWindowThreads, scratch.stream(), mode,
                   SharedHistogram::get_shared_bytes(plan.window_bins), plan.max_shared_bytes},
                  batch, static_cast<unsigned>(samples_per_block), counts, static_cast<unsigned>(bin_count));
  };
  for (std::size_t first_tile = 0; first_tile < tile_count; first_tile += layout.tile_count) {
    for (std::size_t first_window = 0; first_window < plan.window_count; first_window += kMaxWindowsPerPass)
      enqueue_pass(first_tile, first_window);
  }
}

}  // namespace prim::detail
