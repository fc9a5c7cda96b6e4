// Groups bins into buckets after a partition pass, when the bin sizes are exact. Consecutive bins are adjacent in every
// tile, so grouping them moves no data. A bucket that is too large for one block is split into several work items.
#pragma once

#include <cstdint>

#include "lib/block/reduce_scan.cuh"
#include "lib/device/sort/level.cuh"
#include "lib/device/sort/runs.cuh"
#include "lib/device/sort/tuning.cuh"

namespace prim::detail {

// The size limits for grouping bins into buckets, each as a number of keys.
struct BucketLimits {
  unsigned max_size;  // Only a bucket that consists of a single bin can exceed this size.
  unsigned work_item_size;
};

// The buckets of one segment. The object must be in shared memory, and the block must have BlockThreads threads.
template <int BlockThreads>
class BucketList {
  static constexpr int kBinsPerThread = kBinCount / BlockThreads;

 public:
  // Builds the list from the kBinCount `bin_offsets` of a non-empty segment. Each bucket takes as many bins as
  // limits.max_size allows, and at least one.
  //
  // All threads must call it. It ends with a barrier, after which any thread may call the other functions.
  __device__ void group_bins(const unsigned* bin_offsets, const BucketLimits& limits) {
    const auto get_blocked_index = [](int i) { return get_thread_index() * kBinsPerThread + i; };
    store_blocked(bin_offsets_.data(), load_blocked<kBinsPerThread>(bin_offsets));
    __syncthreads();
    // Pointer jumping: in round r, jumps_ maps a bucket's first bin to that of the bucket 2^r positions later.
    auto jumps = make_pack<std::uint16_t, kBinsPerThread>([&](int i) {
      const int bin = get_blocked_index(i);
      return find_last_bin(
          select_max(bin_offsets_[bin] + limits.max_size, bin_offsets_[select_min(bin + 1, kPaddingBin)]));
    });
    const int first_nonempty_bin = find_last_bin(0);
    auto first_bins = make_pack<std::uint16_t, kBinsPerThread>([&](int /*i*/) { return first_nonempty_bin; });
#pragma unroll 1
    for (int round = 0; round < kBinBits; ++round) {
      std::uint16_t* const round_jumps = jumps_[round % 2].data();
      store_blocked(round_jumps, jumps);
      __syncthreads();
      const bool is_last_round = round_jumps[first_nonempty_bin] == kPaddingBin;
#pragma unroll
      for (int i = 0; i < kBinsPerThread; ++i) {
        const int remaining_bits = get_blocked_index(i) >> round;
        if (is_last_round ? remaining_bits != 0 : remaining_bits % 2 != 0) first_bins[i] = round_jumps[first_bins[i]];
        jumps[i] = round_jumps[jumps[i]];
      }
      if (is_last_round) break;
    }
    store_blocked(first_bins_.data(), first_bins);
    __syncthreads();

    const auto work_item_counts = make_pack<unsigned, kBinsPerThread>([&](int i) {
      const auto bucket_index = static_cast<unsigned>(get_blocked_index(i));
      if (first_bins[i] == kPaddingBin) return 0U;
      if (first_bins_[bucket_index + 1] == kPaddingBin) bucket_count_ = bucket_index + 1;
      return ceil_div(get_bucket_size(bucket_index), limits.work_item_size);
    });
    store_blocked(work_item_offsets_.data(),
                  compute_offsets(
                      block_exclusive_sum<BlockThreads / kWarpSize>(sum_items(work_item_counts)).exclusive_prefix.value,
                      work_item_counts));
    __syncthreads();
  }

  [[nodiscard]] __device__ unsigned bucket_count() const { return bucket_count_; }

  // Returns the number of work items in the buckets that precede `bucket_index`, which may equal bucket_count().
  [[nodiscard]] __device__ unsigned get_work_item_offset(unsigned bucket_index) {
    return work_item_offsets_[bucket_index];
  }

  // Returns a work item that covers all of bucket `bucket_index` of `segment`, regardless of its size.
  template <class EncodedKey>
  [[nodiscard]] __device__ WorkItem make_work_item(unsigned bucket_index, const Segment<EncodedKey>& segment,
                                                   const TileTable& tile_table) {
    return {.first_tile = segment.first_tile,
            .end_tile = segment.first_tile + ceil_div(segment.size, tile_table.tile_size),
            .input_offset = segment.offset,
            .skipped_keys = 0,
            .first_bin = first_bins_[bucket_index],
            .end_bin = first_bins_[bucket_index + 1],
            .size = get_bucket_size(bucket_index),
            .output_offset = segment.offset + bin_offsets_[first_bins_[bucket_index]],
            .segment_index = bucket_index};
  }

 private:
  __device__ unsigned get_bucket_size(unsigned bucket_index) {
    return bin_offsets_[first_bins_[bucket_index + 1]] - bin_offsets_[first_bins_[bucket_index]];
  }

  // Returns the last bin whose offset is at most `max_offset`, by binary search.
  __device__ int find_last_bin(unsigned max_offset) {
    int bin = 0;
#pragma unroll
    for (int stride = kBinCount / 2; stride > 0; stride /= 2)
      bin += bin_offsets_[bin + stride] <= max_offset ? stride : 0;
    return bin;
  }

  SharedArray<std::uint16_t, kBinCount> jumps_[2];
  SharedArray<unsigned, kBinCount> bin_offsets_;
  SharedArray<std::uint16_t, kBinCount> first_bins_;
  SharedArray<unsigned, kBinCount> work_item_offsets_;
  unsigned bucket_count_;
};

// Splits `bucket` into `work_items` of WorkItemSize keys, when it is called once for each `run` of the bucket. A call
// writes end_tile of the work items that end in `run`, and the other fields of those that begin in it.
template <unsigned WorkItemSize>
__device__ void write_work_item_bounds(const WorkItem& bucket, const KeyRun& run, const TileTable& tile_table,
                                       WorkItem* work_items) {
  const unsigned end_rank = run.first_rank + run.size;
  // Returns early if `run` contains no work item boundary, which is true of most runs.
  if (run.first_rank % WorkItemSize > 0 && run.first_rank % WorkItemSize + run.size < WorkItemSize &&
      end_rank < bucket.size) {
    return;
  }
#pragma unroll 1
  for (unsigned index = run.first_rank / WorkItemSize; index * WorkItemSize < end_rank; ++index) {
    const unsigned first_rank = index * WorkItemSize;
    const unsigned key_count = select_min(WorkItemSize, bucket.size - first_rank);
    WorkItem& work_item = work_items[index];
    if (first_rank + key_count <= end_rank) work_item.end_tile = run.tile_index + 1;
    if (first_rank < run.first_rank) continue;
    work_item.first_tile = run.tile_index;
    work_item.input_offset = bucket.input_offset + (run.tile_index - bucket.first_tile) * tile_table.tile_size;
    work_item.skipped_keys = first_rank - run.first_rank;
    work_item.first_bin = bucket.first_bin;
    work_item.end_bin = bucket.end_bin;
    work_item.size = key_count;
    work_item.output_offset = bucket.output_offset + first_rank;
    work_item.segment_index = bucket.segment_index;
  }
}

}  // namespace prim::detail
