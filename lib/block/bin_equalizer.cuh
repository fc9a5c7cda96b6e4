// Histogram equalization for a tile whose keys are distributed unevenly over equal-width bins. A bin's offset and size
// give the range of its keys' ranks, and a key's position within the bin interpolates its rank in that range. New bins
// of equal width in this estimated rank divide each cluster of keys, and isolate most frequent keys.
#pragma once

#include <type_traits>

#include "lib/block/key_bounds.cuh"
#include "lib/core/linear_bins.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

// An instance must be in shared memory. In every function, `histogram` has counted the tile's keys in `linear_bins` and
// has computed its layout. Its last bucket must be empty.
template <class Shape, class EncodedKey, class Histogram>
class BinEqualizer {
 public:
  // Returns the new bin of `key`, which is monotonic in `key`. It interpolates over the whole width of the old bin.
  [[nodiscard]] __device__ static unsigned interpolate_bin(EncodedKey key, const LinearBins<EncodedKey>& linear_bins,
                                                           Histogram& histogram) {
    const auto [offset, size] = find_rank_range(key, linear_bins, histogram);
    return (offset + __umulhi(linear_bins.compute_bin_fraction(key), size)) / kRanksPerBin;
  }

  // Samples the range that the keys occupy in each large bin, which may be far narrower than the bin. All threads must
  // call it. It ends with a barrier.
  __device__ void sample_large_bins(const Tile<Shape, false>& tile, const Pack<EncodedKey, Shape::kRowsPerThread>& keys,
                                    const LinearBins<EncodedKey>& linear_bins, Histogram& histogram) {
    static_assert(kSlotCount <= Shape::kBlockThreads);
    const int slot = get_thread_index();
    if (slot < kSlotCount) samples_[slot] = {kMaxEncodedKey<EncodedKey>, 0, 1};
    __syncthreads();
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; row += kRowsPerSample) {
      if (!tile.is_valid(row)) break;
      const auto [offset, size] = find_rank_range(keys[row], linear_bins, histogram);
      if (size < kMinLargeBinSize) continue;
      BinSample& sample = samples_[offset / kMinLargeBinSize];
      atomicMin(&sample.min_key, keys[row]);
      atomicMax(&sample.max_key, keys[row]);
      atomicMax(&sample.new_bin_count, size / kRanksPerBin);
    }
    __syncthreads();
    if (slot < kSlotCount) {
      // A bin without a sample stays one bin. The margin covers the keys outside the sample's bounds.
      const BinSample sample = samples_[slot];
      const KeyBounds<EncodedKey> bounds{select_min(sample.min_key, sample.max_key), sample.max_key};
      const auto [min_key, max_key] = bounds.widen((bounds.max_key - bounds.min_key) / 2 + sample.new_bin_count / 4);
      sampled_bins_[slot] = {min_key, max_key, static_cast<int>(sample.new_bin_count)};
    }
    __syncthreads();
  }

  // Like interpolate_bin, but it interpolates a large bin over the range that sample_large_bins has found.
  [[nodiscard]] __device__ unsigned interpolate_sampled_bin(EncodedKey key, const LinearBins<EncodedKey>& linear_bins,
                                                            Histogram& histogram) {
    const auto [offset, size] = find_rank_range(key, linear_bins, histogram);
    if (size < kMinLargeBinSize) return interpolate_bin(key, linear_bins, histogram);
    return offset / kRanksPerBin + sampled_bins_[offset / kMinLargeBinSize].compute_clamped_bin(key);
  }

 private:
  static constexpr unsigned kRanksPerBin = ceil_div(Shape::kTileItems, Histogram::kBucketCount);
  static constexpr unsigned kMinLargeBinSize = 32;
  static constexpr int kRowsPerSample = 9;
  // No two large bins have the same offset / kMinLargeBinSize, which is therefore a large bin's slot.
  static constexpr int kSlotCount = Shape::kTileItems / kMinLargeBinSize;

  struct RankRange {
    unsigned offset;
    unsigned size;
  };

  struct BinSample {
    using AtomicKey = std::conditional_t<sizeof(EncodedKey) == 4, unsigned, unsigned long long>;
    AtomicKey min_key;
    AtomicKey max_key;
    unsigned new_bin_count;
  };

  __device__ static RankRange find_rank_range(EncodedKey key, const LinearBins<EncodedKey>& linear_bins,
                                              Histogram& histogram) {
    const unsigned bin = linear_bins.compute_bin(key);
    return {histogram.get_next_rank(bin), histogram.get_next_rank(bin + 1) - histogram.get_next_rank(bin)};
  }

  SharedArray<BinSample, kSlotCount> samples_;
  SharedArray<LinearBins<EncodedKey>, kSlotCount> sampled_bins_;
};

}  // namespace prim::detail
