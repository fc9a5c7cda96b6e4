// The histogram's tuning policies, measured on an H200, and the selection of its path.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "lib/core/arithmetic.cuh"
#include "lib/core/device_properties.h"
#include "lib/device/histogram/shared_histogram.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// The tile shape with ItemsPerThread samples per thread, for a view that loads AccessWidth samples per access.
template <int BlockThreads, int ItemsPerThread, int MinBlocksPerSm, int AccessWidth, bool HasTilePerWarp = false>
using SampleTileShape =
    TileShape<TilePolicy{.block_threads = BlockThreads,
                         .rows_per_thread = ItemsPerThread / select_min(AccessWidth, ItemsPerThread),
                         .vector_width = select_min(AccessWidth, ItemsPerThread),
                         .min_blocks_per_sm = MinBlocksPerSm,
                         .has_tile_per_warp = HasTilePerWarp}>;

template <int AccessWidth>
using PrivatizedHistogramShape = SampleTileShape<kWindowThreads, 16, 1, AccessWidth, true>;
template <int AccessWidth>
using PartitionedHistogramShape = SampleTileShape<512, 32, 2, AccessWidth>;
template <int AccessWidth>
using DirectHistogramShape = SampleTileShape<512, 4, 2, AccessWidth>;

// A group of the privatized path gets at least this many samples, and at least one for each bin of a window.
inline constexpr std::size_t kMinSamplesPerGroup = 4096;

inline constexpr int kByteHistogramThreads = 1024;
inline constexpr int kByteHistogramBlocksPerSm = 2;

// One pass of the partitioned path has a thread of count_runs_kernel and at least two buckets for each window.
inline constexpr std::size_t kMaxWindowsPerPass = kWindowThreads;
inline constexpr unsigned kHistogramBucketCount = 2 * kMaxWindowsPerPass;

// The target number of blocks of count_runs_kernel. More blocks balance the load better, but each flushes a window.
inline constexpr std::size_t kCountRunsBlocksPerSm = 3;

enum class HistogramPath : std::uint8_t { kPrivatized, kPartitioned, kDirect };

// The path that counts `n` samples in `bin_count` bins on `device`, unless they are bytes, and its parameters.
struct HistogramPlan {
  HistogramPlan(std::size_t n, std::size_t bin_count, const DeviceProperties& device)
      : sm_count(device.sm_count), max_shared_bytes(device.block_shared_bytes - kStaticSharedBytes) {
    if (n == 0 || bin_count == 0) return;
    const std::size_t max_window_bins = SharedHistogram::get_max_bin_count(max_shared_bytes);
    if (bin_count <= kMaxPrivatizedWindows * max_window_bins) {
      if (bin_count > kMaxSmallBinCount && n < kMinPrivatizedSamplesPerSm * sm_count) return;
      path = HistogramPath::kPrivatized;
      window_bins = ceil_div(bin_count, ceil_div(bin_count, max_window_bins));
    } else {
      window_bins = std::bit_floor(select_min(max_window_bins, std::size_t{1} << 16));
      if (bin_count > kMaxPassCount * kMaxWindowsPerPass * window_bins ||
          n < select_max(kMinPartitionedSamplesPerSm * sm_count, bin_count / kMaxPartitionedBinsPerSample)) {
        return;
      }
      path = HistogramPath::kPartitioned;
    }
    window_count = ceil_div(bin_count, window_bins);
  }

  HistogramPath path = HistogramPath::kDirect;
  std::size_t sm_count;
  std::size_t max_shared_bytes;  // The limit on a block's dynamic shared memory.
  std::size_t window_bins = 0;   // A window is a range of bins that one block counts in shared memory.
  std::size_t window_count = 0;
  // The partitioned path processes the samples in batches, which bounds its scratch and keeps its offsets in 32 bits.
  std::size_t max_batch_samples = std::size_t{1} << 28;

 private:
  static constexpr std::size_t kStaticSharedBytes = 1024;
  // Each window of the privatized path, and each pass of the partitioned path, reads all samples.
  static constexpr std::size_t kMaxPrivatizedWindows = 3;
  static constexpr std::size_t kMaxPassCount = 8;
  // With fewer samples, zeroing and flushing the windows takes longer than the direct path.
  static constexpr std::size_t kMaxSmallBinCount = 4096;
  static constexpr std::size_t kMinPrivatizedSamplesPerSm = 4096;
  static constexpr std::size_t kMinPartitionedSamplesPerSm = 15'000;
  static constexpr std::size_t kMaxPartitionedBinsPerSample = 8;
};

}  // namespace prim::detail
