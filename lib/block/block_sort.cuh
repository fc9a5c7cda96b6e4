// A block-wide sort of a few thousand encoded keys in shared memory.
//
// It scatters the keys into equal-width bins between the minimum and the maximum key, with about one bin per key. Only
// keys that share a bin can then be out of order, so a few phases of odd-even transposition sort complete the sort. The
// number of steps is independent of the key width. If a bin receives too many keys, an unstable sort equalizes the
// bins. The fallback for any other tile is a radix sort.
#pragma once

#include <cstdint>

#include "lib/block/bin_equalizer.cuh"
#include "lib/block/block_odd_even_sort.cuh"
#include "lib/block/contended_ranks.cuh"
#include "lib/block/key_bounds.cuh"
#include "lib/block/partition.cuh"
#include "lib/block/radix_rank.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/linear_bins.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

struct BlockSortPolicy {
  int block_threads;
  int items_per_thread;
  int min_blocks_per_sm;
  // A lower bins_per_thread reduces the counters to clear and scan, but increases the number of odd-even phases.
  int bins_per_thread = items_per_thread;
  // The ranges of adjacent warps overlap by 2 * halo_items, so up to halo_items odd-even phases run without a barrier.
  int halo_items = 8;
};

template <BlockSortPolicy Policy>
struct BlockSortShape : TileShape<TilePolicy{.block_threads = Policy.block_threads,
                                             .rows_per_thread = Policy.items_per_thread,
                                             .min_blocks_per_sm = Policy.min_blocks_per_sm}> {
  static constexpr int kBinsPerThread = Policy.bins_per_thread;
  static constexpr int kHaloItems = Policy.halo_items;
  static constexpr int kInteriorItemsPerWarp = kWarpSize * Policy.items_per_thread - 2 * kHaloItems;
  static constexpr unsigned kCapacity = Policy.block_threads / kWarpSize * kInteriorItemsPerWarp;
};

// Sorts one tile of keys per block. An instance must be in shared memory. If IsStable, equivalent keys keep their
// order, and the sort also records each key's index in the input tile.
template <class Shape, class EncodedKey, bool IsStable>
class BlockSort {
 public:
  using Tile = detail::Tile<Shape, false>;
  using ThreadKeys = Pack<EncodedKey, Shape::kRowsPerThread>;

  // Sorts `tile`, whose size must be in [1, Shape::kCapacity]. `keys` holds the calling thread's key of each row,
  // padded as find_key_bounds requires. `equivalence` applies only if IsStable.
  //
  // All threads must call it. It ends with a barrier, after which any thread may read the result with get_key and
  // get_source_index.
  __device__ void sort_tile(const Tile& tile, const ThreadKeys& keys, const KeyEquivalence<EncodedKey>& equivalence) {
    partition_.clear();
    const auto [min_key, max_key] = find_key_bounds<Shape>(tile, keys);
    // A stable sort must order the copies of a key as well, so one radix pass is faster for a narrow range.
    const bool should_use_bins =
        IsStable ? bit_width(max_key - min_key) > kDigitBits && !equivalence.affects_range(min_key, max_key)
                 : min_key != max_key;
    const ScatterResult result = should_use_bins ? try_scatter_to_bins(tile, keys, min_key, max_key) : ScatterResult{};
    if (result.is_scattered) [[likely]] {
      if (items_.try_sort_bins(tile.size(), result.phase_count, result.is_equalized)) return;
    } else {
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row)
        items_.store_item(tile.get_pack_offset(row), keys[row], tile.get_pack_offset(row));
      __syncthreads();
    }
    sort_by_digits(tile.size(), canonicalize_key(min_key, equivalence), canonicalize_key(max_key, equivalence),
                   equivalence);
  }

  // Returns the key with `rank` in the sorted tile.
  [[nodiscard]] __device__ EncodedKey& get_key(int rank) { return items_.get_key(rank); }

  // Returns the index in the input tile of the key with `rank`. Requires IsStable.
  [[nodiscard]] __device__ std::uint16_t& get_source_index(int rank) { return items_.get_source_index(rank); }

 private:
  using Items = BlockOddEvenSort<Shape, EncodedKey, IsStable>;
  using BinPartition = BlockPartition<Shape::kBlockThreads, Shape::kBinsPerThread>;

  static constexpr int kRowsPerThread = Shape::kRowsPerThread;
  static constexpr int kDigitBits = Shape::kBlockThreads <= 256 ? 9 : 8;
  // Equalization samples the large bins if the tile's key range has more bits. A cluster of keys may then be too small
  // a part of its bin.
  static constexpr int kMaxUnsampledRangeBits = sizeof(EncodedKey) == 4 ? 20 : -1;

  struct ScatterResult {
    bool is_scattered;
    bool is_equalized;
    int phase_count;  // The number of odd-even phases that is sufficient to sort every bin.
  };

  __device__ static EncodedKey canonicalize_key(EncodedKey key, const KeyEquivalence<EncodedKey>& equivalence) {
    return IsStable ? equivalence.canonicalize_key(key) : key;
  }

  // Calls body(row) for every row, including padding rows, if the calling warp has any valid item in `tile`.
  template <class Body>
  __device__ static void for_each_row(const Tile& tile, Body body) {
    if (!tile.has_items_in_warp()) return;
#pragma unroll
    for (int row = 0; row < kRowsPerThread; ++row) body(row);
  }

  // Returns compute_bin(key) for each valid key of `keys`, and a dummy bucket for the others.
  template <class ComputeBin>
  __device__ static HalfWords<kRowsPerThread> compute_bins(const Tile& tile, const ThreadKeys& keys,
                                                           ComputeBin compute_bin) {
    HalfWords<kRowsPerThread> bins;
    for_each_row(tile, [&](int row) {
      const unsigned bin = compute_bin(keys[row] + get_opaque_zero());
      bins.set_bits(row, tile.is_valid(row) ? bin : BinPartition::get_dummy_bucket());
    });
    return bins;
  }

  // Returns the equalized bins of `keys`, and replaces the layout of `linear_bins` in partition_ with their counts.
  __device__ HalfWords<kRowsPerThread> equalize_bins(const Tile& tile, const ThreadKeys& keys,
                                                     const LinearBins<EncodedKey>& linear_bins) {
    HalfWords<kRowsPerThread> bins;
    if (linear_bins.get_range_bits() <= kMaxUnsampledRangeBits) {
      bins = compute_bins(tile, keys,
                          [&](EncodedKey key) { return equalizer_.interpolate_bin(key, linear_bins, partition_); });
    } else {
      equalizer_.sample_large_bins(tile, keys, linear_bins, partition_);
      bins = compute_bins(
          tile, keys, [&](EncodedKey key) { return equalizer_.interpolate_sampled_bin(key, linear_bins, partition_); });
    }
    __syncthreads();
    partition_.clear();
    __syncthreads();
    bins.force_rematerialization();
    for_each_row(tile, [&](int row) { partition_.count_item(bins[row]); });
    return bins;
  }

  // Stores the items in the order of their bins. If a bin has more than Items::kMaxPhases keys, an unstable sort
  // equalizes the bins first, and a stable sort stores nothing.
  __device__ ScatterResult try_scatter_to_bins(const Tile& tile, const ThreadKeys& keys, EncodedKey min_key,
                                               EncodedKey max_key) {
    // The last bin stays empty, as BinEqualizer requires.
    const LinearBins<EncodedKey> linear_bins(min_key, max_key, BinPartition::kBucketCount - 1);
    HalfWords<kRowsPerThread> bins;
    for_each_row(tile, [&](int row) {
      const unsigned bin = tile.is_valid(row) ? linear_bins.compute_bin(keys[row]) : partition_.get_dummy_bucket();
      partition_.count_item(bin);
      bins.set_bits(row, bin);
    });
    unsigned max_bin_size = partition_.template compute_layout<true>().max_bucket_size;
    const bool are_bins_sorted = !IsStable && linear_bins.has_unit_bin_width();
    const bool is_skewed = !are_bins_sorted && max_bin_size > Items::kMaxPhases;
    if constexpr (IsStable) {
      if (is_skewed) return {};
    } else if (is_skewed) [[unlikely]] {
      bins = equalize_bins(tile, keys, linear_bins);
      max_bin_size = partition_.template compute_layout<true>().max_bucket_size;
    }

    if (tile.has_items_in_warp()) {
      allocate_contended_ranks(partition_, bins, IsStable ? 0 : max_bin_size, [&](int row, unsigned rank) {
        if (tile.is_valid(row)) items_.store_item(static_cast<int>(rank), keys[row], tile.get_pack_offset(row));
      });
    }
    return {.is_scattered = true,
            .is_equalized = is_skewed,
            .phase_count = are_bins_sorted ? 0 : static_cast<int>(max_bin_size)};
  }

  // An LSD radix sort on the significant bits of key - min_key. A warp ranks its rows sequentially, so the `item_count`
  // keys are divided evenly among all warps, even in a partial tile.
  __device__ void sort_by_digits(int item_count, EncodedKey min_key, EncodedKey max_key,
                                 const KeyEquivalence<EncodedKey>& equivalence) {
    constexpr unsigned kMaxDigit = (1U << kDigitBits) - 1;  // Padding items take this digit, so they stay at the end.
    const int row_count = 2 * ceil_div(item_count, 2 * Shape::kBlockThreads);
    // Rows are tested against `row_count` in pairs, so that the loads of two rows share one branch and overlap.
    const auto is_valid_row = [&](int row) { return row / 2 * 2 < row_count; };
    const int thread_offset = get_warp_index() * row_count * kWarpSize + get_lane_index();
#pragma unroll 1
    for (int shift = 0; shift < bit_width(max_key - min_key); shift += kDigitBits) {
      ThreadKeys keys{};
      HalfWords<kRowsPerThread> digits;
      HalfWords<kRowsPerThread> source_indices;
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) {
        if (!is_valid_row(row)) break;
        const int index = thread_offset + row * kWarpSize;
        keys[row] = get_key(index);
        if constexpr (IsStable) source_indices.set_bits(row, get_source_index(index));
        const auto digit =
            static_cast<unsigned>((canonicalize_key(keys[row], equivalence) - min_key) >> shift) & kMaxDigit;
        digits.set_bits(row, row * kWarpSize < item_count - thread_offset ? digit : kMaxDigit);
      }
      radix_rank_.scan_digit_counts(radix_rank_.count_digits(is_valid_row, [&](int row) { return digits[row]; }));
      digits.force_rematerialization();
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) {
        if (!is_valid_row(row)) break;
        items_.store_item(radix_rank_.rank_key(static_cast<int>(digits[row]), kWarpSize), keys[row],
                          static_cast<int>(source_indices[row]));
      }
      __syncthreads();
    }
  }

  union {
    Items items_;
    BinEqualizer<Shape, EncodedKey, BinPartition> equalizer_;
  };
  union {
    BinPartition partition_;
    BlockRadixRank<Shape, kDigitBits> radix_rank_;
  };
};

}  // namespace prim::detail
