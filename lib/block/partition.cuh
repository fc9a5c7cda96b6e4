#pragma once

#include "lib/block/reduce_scan.cuh"
#include "lib/core/pack.cuh"

namespace prim::detail {

// An unstable block-wide partition with atomic counters. It assigns each item of a tile a rank, such that the items of
// each bucket have consecutive ranks. The object must be in shared memory, and the block must have BlockThreads
// threads.
//
// The call sequence is clear, a barrier, count_item for each item, compute_layout, and allocate_rank for each item.
// Another barrier is required before the next clear.
template <int BlockThreads, int BucketsPerThread = 1>
class BlockPartition {
 public:
  static constexpr int kBucketCount = BlockThreads * BucketsPerThread;

  // Thread t receives the entries for the BucketsPerThread buckets from index t * BucketsPerThread.
  struct Layout {
    Pack<unsigned, BucketsPerThread> offsets;  // The first rank of each bucket.
    Pack<unsigned, BucketsPerThread> sizes;
    unsigned item_count;       // The sum of the sizes of all buckets of the block.
    unsigned max_bucket_size;  // The maximum over all buckets, or 0 if ComputeMaxSize is false.
  };

  // Zeroes the counters. All threads must call it. It contains no barrier.
  __device__ void clear() {
    store_blocked(counters_.data(), Pack<unsigned, BucketsPerThread>{});
    if (get_thread_index() < kWarpSize) counters_[get_dummy_bucket()] = 0;
  }

  // Returns a bucket for a lane that has no valid item, which avoids a branch. The bucket is excluded from the layout,
  // and its ranks are meaningless.
  __device__ static unsigned get_dummy_bucket() { return static_cast<unsigned>(kBucketCount + get_lane_index()); }

  // Adds one item to `bucket`. Any thread may call it.
  __device__ void count_item(unsigned bucket) { atomicAdd(&counters_[bucket], 1U); }

  // Replaces the counts with their exclusive prefix sums. All threads must call it. It begins and ends with a barrier.
  template <bool ComputeMaxSize = false>
  [[nodiscard]] __device__ Layout compute_layout() {
    __syncthreads();
    unsigned thread_sum = 0;
    unsigned max_size = 0;
    for_each_batch([&](const unsigned* counters, int /*batch_offset*/) {
      const auto sizes = load_pack<kBatchSize, CacheHint::kDefault>(counters);
      thread_sum += sum_items(sizes);
      max_size = select_max(max_size, sizes[0], sizes[kBatchSize - 1]);
    });
    if constexpr (ComputeMaxSize) {
      max_size = warp_max(max_size);
      if (get_lane_index() == 0) warp_max_sizes_[get_warp_index()] = max_size;
    }

    const auto [thread_prefix, block_aggregate] = block_exclusive_sum<kWarpCount>(thread_sum);
    Layout layout{.item_count = block_aggregate};
    if constexpr (ComputeMaxSize) layout.max_bucket_size = warp_max(warp_max_sizes_[get_lane_index() % kWarpCount]);
    unsigned next_offset = thread_prefix.value;
    for_each_batch([&](unsigned* counters, int batch_offset) {
      const auto sizes = load_pack<kBatchSize, CacheHint::kDefault>(counters);
      const auto offsets = compute_offsets(next_offset, sizes);
      store_pack<CacheHint::kDefault>(counters, offsets);
      next_offset += sum_items(sizes);
#pragma unroll
      for (int i = 0; i < kBatchSize; ++i) {
        layout.offsets[batch_offset + i] = offsets[i];
        layout.sizes[batch_offset + i] = sizes[i];
      }
    });
    __syncthreads();
    return layout;
  }

  // Reserves `rank_count` consecutive ranks in `bucket`, and returns the first. Any thread may call it.
  [[nodiscard]] __device__ unsigned allocate_rank(unsigned bucket, unsigned rank_count = 1) {
    return atomicAdd(&counters_[bucket], rank_count);
  }

  // Returns the rank that allocate_rank would return next. Directly after compute_layout, it is the offset of `bucket`.
  // After all ranks have been allocated, and a barrier, it is the end of `bucket`.
  [[nodiscard]] __device__ unsigned get_next_rank(unsigned bucket) { return counters_[bucket]; }

 private:
  static constexpr int kWarpCount = BlockThreads / kWarpSize;
  static constexpr int kBatchSize = select_min(BucketsPerThread, 2);

  // Calls body(counters, batch_offset) for each kBatchSize of the calling thread's counters. Small batches limit
  // register pressure, because the caller's items are live.
  template <class Body>
  __device__ void for_each_batch(Body body) {
#pragma unroll
    for (int batch_offset = 0; batch_offset < BucketsPerThread; batch_offset += kBatchSize) {
      body(counters_.data() + get_thread_index() * BucketsPerThread + batch_offset, batch_offset);
    }
  }

  SharedArray<unsigned, kBucketCount + kWarpSize> counters_;
  unsigned warp_max_sizes_[kWarpCount];
};

}  // namespace prim::detail
