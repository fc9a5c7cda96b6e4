// A block-wide sort of all segments of one tile at once, in shared memory.
//
// As in BlockSort, keys are scattered into about one bin per key, and odd-even transposition sort completes the sort.
// Here a segment of k keys has k bins of its own, and no compare-exchange crosses a segment boundary. Very short
// segments need no bins. If a bin receives too many keys, a merge sort bounds the running time.
#pragma once

#include <type_traits>

#include "lib/block/key_bounds.cuh"
#include "lib/block/merge_path.cuh"
#include "lib/block/partition.cuh"
#include "lib/block/segment_heads.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/key_interpolation.cuh"
#include "lib/core/words.cuh"

namespace prim::detail {

// A key and its index in the input tile, which orders equal keys. It has no padding, even for a key of 8 bytes.
template <class EncodedKey>
struct alignas(sizeof(EncodedKey) == 4 ? 8 : 4) StableSortItem {
  unsigned source_index;
  Words<EncodedKey> key_words;

  __device__ bool operator>(const StableSortItem& other) const { return other < *this; }

  __device__ bool operator<(const StableSortItem& other) const {
    return precedes_in_stable_order(assemble_from_words<EncodedKey>(key_words), source_index,
                                    assemble_from_words<EncodedKey>(other.key_words), other.source_index);
  }
};

// Sorts the segments of one tile per block. An instance must be in shared memory.
template <class Shape, class Bits, bool IsStable>
class SegmentedBlockSort {
  using EncodedKey = OrderedBits<Bits>;
  static constexpr int kRowsPerThread = Shape::kRowsPerThread;

 public:
  using Tile = detail::Tile<Shape, false>;
  using ThreadKeys = Pack<EncodedKey, kRowsPerThread>;
  using Item = std::conditional_t<IsStable, StableSortItem<EncodedKey>, EncodedKey>;

  [[nodiscard]] __device__ SegmentHeads<Shape>& heads() { return heads_; }

  // Sorts each segment of `tile`, which must be marked in heads() and have at most `max_length` items. `keys` holds the
  // calling thread's key of each row, encoded with `codec` and padded as find_key_bounds requires.
  //
  // All threads must call it. It ends with a barrier, after which any thread may read the result with get_item.
  __device__ void sort_tile(const Tile& tile, const ThreadKeys& keys, const RadixKeyCodec<Bits>& codec,
                            unsigned max_length) {
    const unsigned phase_count =
        max_length > kMaxLengthWithoutBins ? try_scatter_to_bins(tile, keys, codec, max_length) : max_length;
    if (phase_count == max_length) {
      tile.for_each_item([&](int row, int /*item*/) { items_[tile.get_pack_offset(row)] = make_item(keys, row); });
    }
    // The last thread that has valid items also loads padding.
    if (get_thread_index() < kRowsPerThread) items_[tile.size() + get_thread_index()] = {};
    __syncthreads();

    const int valid_items = tile.size() - get_thread_offset();
    unsigned head_flags = heads_.get_head_flags(static_cast<unsigned>(get_thread_offset()));
    if (valid_items <= kRowsPerThread) head_flags |= ~0U << select_max(valid_items, 0);
    if (phase_count > kMaxLengthWithoutBins && __syncthreads_or(valid_items > 0 && has_inversion(head_flags)) == 0)
      return;

    // The merge sort starts from one sorted run per thread.
    const bool should_merge = phase_count > kMaxOddEvenPhases;
    exchange_adjacent_items(valid_items > 0, should_merge ? head_flags | 1U | 1U << kRowsPerThread : head_flags,
                            should_merge ? kRowsPerThread : static_cast<int>(phase_count));
    if (should_merge) merge_runs(tile.size());
  }

  // Returns the item with `rank` in the sorted tile.
  [[nodiscard]] __device__ Item get_item(int rank) { return items_[rank]; }

 private:
  using BinPartition = BlockPartition<Shape::kBlockThreads, kRowsPerThread>;
  using ThreadItems = Pack<Item, kRowsPerThread>;

  static constexpr unsigned kMaxLengthWithoutBins = 20;
  static constexpr unsigned kMaxOddEvenPhases = 64;
  // A thread's head flags and that of its successor's first item must fit in one word.
  static_assert(kRowsPerThread % 2 == 0 && kRowsPerThread >= 4 && kRowsPerThread < 32);

  // Returns the index of the calling thread's first item in a blocked arrangement.
  __device__ static int get_thread_offset() { return get_thread_index() * kRowsPerThread; }

  __device__ static bool is_head(unsigned head_flags, int item) { return (head_flags & 1U << item) != 0; }

  __device__ static Item make_item(const ThreadKeys& keys, int row) {
    if constexpr (IsStable) {
      return {static_cast<unsigned>(Tile::get_pack_offset(row)), split_into_words(keys[row])};
    } else {
      return keys[row];
    }
  }

  // Swaps `left` and `right` if `right < left`, unless `is_right_head`.
  __device__ static void order_items(Item& left, Item& right, bool is_right_head) {
    if constexpr (sizeof(Item) == 4) {
      // The ALU limits the phases, so the maximum is computed on the FMA pipeline, by multiply-adds with opaque
      // factors.
      const Item sum = left * (get_opaque_zero() + 1) + right;
      if (!is_right_head) left = select_min(left, right);
      right = left * (get_opaque_zero() - 1) + sum;
    } else {
      const bool should_swap = (right < left) & !is_right_head;
      const Item min_item = should_swap ? right : left;
      right = should_swap ? left : right;
      left = min_item;
    }
  }

  // Stores the items in the order of their bins, and returns the size of the largest bin. If that is nearly
  // `max_length`, so that the bins save few phases, it stores nothing and returns `max_length`.
  __device__ unsigned try_scatter_to_bins(const Tile& tile, const ThreadKeys& keys, const RadixKeyCodec<Bits>& codec,
                                          unsigned max_length) {
    // The float 2^23 + i has the bits kFloatBase + i, so the bins need no conversions between integers and floats.
    constexpr unsigned kFloatBase = 0x4b000000;
    auto* const offsets = reinterpret_cast<unsigned*>(items_.data());
    partition_.clear();
    heads_.write_offsets(offsets, kFloatBase);
    const KeyBounds<EncodedKey> bounds = find_key_bounds<Shape>(tile, keys);
    const bool is_warp_active = tile.has_items_in_warp();

    HalfWords<kRowsPerThread> bins;
    visit_key_interpolation(codec, bounds.min_key, bounds.max_key, [&](auto interpolate_key) {
      if (!is_warp_active) return;
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) {
        const int segment = heads_.get_segment_index(get_warp_index() * kRowsPerThread + row, get_lane_index());
        const float begin = __uint_as_float(offsets[segment]);
        const float length = __uint_as_float(offsets[segment + 1]) - begin;
        const unsigned bin = __float_as_uint(__fmaf_rz(interpolate_key(keys[row]), length, begin)) - kFloatBase;
        bins.set_bits(row, tile.is_valid(row) ? bin : partition_.get_dummy_bucket());
      }
    });
    if (is_warp_active) {
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) partition_.count_item(bins[row]);
    }
    const unsigned max_bin_size = partition_.template compute_layout<true>().max_bucket_size;
    if (max_bin_size >= max_length - max_length / 8) return max_length;

    bins.force_rematerialization();
    if (is_warp_active) {
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) {
        const unsigned rank = partition_.allocate_rank(bins[row]);
        if (tile.is_valid(row)) items_[rank] = make_item(keys, row);
      }
    }
    return max_bin_size;
  }

  // Returns whether one of the calling thread's items is less than its predecessor in the same segment.
  __device__ bool has_inversion(unsigned head_flags) {
    const auto items = load_blocked<kRowsPerThread>(items_.data());
    bool is_inverted = !is_head(head_flags, 0) && items[0] < items_[get_thread_offset() - 1];
#pragma unroll
    for (int i = 1; i < kRowsPerThread; ++i) is_inverted |= !is_head(head_flags, i) && items[i] < items[i - 1];
    return is_inverted;
  }

  // Runs at least `phase_count` odd-even phases in registers. It ends with a barrier.
  __device__ void exchange_adjacent_items(bool is_thread_active, unsigned head_flags, int phase_count) {
    ThreadItems items{};
    if (is_thread_active) items = load_blocked<kRowsPerThread>(items_.data());
    const auto run_phase = [&](int first_item) {
#pragma unroll
      for (int i = first_item; i + 1 < kRowsPerThread; i += 2) {
        order_items(items[i], items[i + 1], is_head(head_flags, i + 1));
      }
    };
#pragma unroll 1
    for (int phase = 0; phase < phase_count; phase += 2) {
      // Each thread passes its first and last items through its own range of items_, with double buffering.
      Item* const edges = &items_[get_thread_offset() + (phase & 2)];
      if (is_thread_active) {
        run_phase(0);
        edges[0] = items[0];
        edges[1] = items[kRowsPerThread - 1];
        run_phase(1);
      }
      __syncthreads();
      if (!is_head(head_flags, 0)) items[0] = select_max(items[0], edges[1 - kRowsPerThread]);
      if (!is_head(head_flags, kRowsPerThread)) {
        items[kRowsPerThread - 1] = select_min(items[kRowsPerThread - 1], edges[kRowsPerThread]);
      }
    }
    __syncthreads();
    if (is_thread_active) store_blocked(items_.data(), items);
    __syncthreads();
  }

  // Merges pairs of adjacent runs, until one run has all `item_count` items. Within a run, each segment is sorted, so a
  // merge only moves the segment that crosses the boundary between its two runs. It ends with a barrier.
  //
  // If it is inlined, the compiler spills registers in the other steps.
  __device__ __noinline__ void merge_runs(int item_count) {
    __builtin_assume(__isShared(this) != 0);
    heads_.write_offsets(merge_offsets_.data(), 0);
    __syncthreads();
#pragma unroll 1
    for (int run_threads = 1; run_threads * kRowsPerThread < item_count; run_threads *= 2) {
      const int run_size = run_threads * kRowsPerThread;
      const int middle = (get_thread_index() & -2 * run_threads) * kRowsPerThread + run_size;
      ThreadItems items;
      int output_offset = 0;
      int output_count = 0;
      if (middle < item_count && items_[middle] < items_[middle - 1]) {
        const int segment = heads_.get_segment_index(middle / kWarpSize, middle % kWarpSize);
        const int begin = select_max(static_cast<int>(merge_offsets_[segment]), middle - run_size);
        const int end = select_min(static_cast<int>(merge_offsets_[segment + 1]), middle + run_size);
        output_offset = select_max(get_thread_offset(), begin);
        output_count = begin < middle ? select_min(get_thread_offset() + kRowsPerThread, end) - output_offset : 0;
        if (output_count > 0) {
          items =
              merge_from_diagonal<kRowsPerThread>(items_.data(), {begin, middle, middle, end}, output_offset - begin,
                                                  [](const Item& left, const Item& right) { return left < right; });
        }
      }
      __syncthreads();
      if (output_count > 0) {
#pragma unroll
        for (int i = 0; i < kRowsPerThread; ++i) {
          if (i < output_count) items_[output_offset + i] = items[i];
        }
      }
      __syncthreads();
    }
  }

  SharedArray<Item, Shape::kTileItems + kRowsPerThread> items_;
  union {
    BinPartition partition_;
    SharedArray<unsigned, Shape::kTileItems + 2> merge_offsets_;
  };
  SegmentHeads<Shape> heads_;
};

}  // namespace prim::detail
