// Rank allocation for a BlockPartition in which many items may share a bucket. Shared-memory atomics on one counter are
// serialized, so a warp that finds many such items in a sampled row uses warp-aggregated atomics.
#pragma once

#include "lib/core/half_words.cuh"
#include "lib/warp/lanes.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

inline constexpr unsigned kMinContendedBucketSize = 512;
inline constexpr unsigned kMinContendingLanes = 6;
inline constexpr int kMaxMatchedBuckets = 10;  // The latency of __match_any_sync grows with the number of buckets.

// Calls store_item(row, rank) for each of the calling thread's `buckets`, with a rank that it allocates from
// `partition`. `max_bucket_size` is that of the partition's layout. All 32 lanes must call it. It contains no barrier.
template <class Partition, int RowCount, class StoreItem>
__device__ void allocate_contended_ranks(Partition& partition, HalfWords<RowCount> buckets, unsigned max_bucket_size,
                                         StoreItem store_item) {
  const auto count_lanes = [](unsigned mask) { return static_cast<unsigned>(__popc(mask)); };
  const auto store_rows = [&](auto allocate_rank) {
    buckets.force_rematerialization();
#pragma unroll
    for (int row = 0; row < RowCount; ++row) store_item(row, allocate_rank(buckets[row]));
  };

  if (max_bucket_size >= kMinContendedBucketSize) [[unlikely]] {
    const unsigned sample_mask = __match_any_sync(kFullWarpMask, buckets[RowCount / 2]);
    if (__popc(__ballot_sync(kFullWarpMask, (sample_mask & get_lower_lanes_mask()) == 0)) <= kMaxMatchedBuckets) {
      // A row has few distinct buckets, and needs one atomic for each.
      return store_rows([&](unsigned bucket) {
        const unsigned peer_mask = __match_any_sync(kFullWarpMask, bucket);
        const unsigned peer_rank = count_lanes(peer_mask & get_lower_lanes_mask());
        const unsigned base_rank = peer_rank > 0 ? 0 : partition.allocate_rank(bucket, count_lanes(peer_mask));
        return shuffle_from_lane(base_rank, __ffs(static_cast<int>(peer_mask)) - 1) + peer_rank;
      });
    }
    const unsigned size_and_bucket = warp_max(count_lanes(sample_mask) << 16 | buckets[RowCount / 2]);
    if (size_and_bucket >> 16 >= kMinContendingLanes) {
      // One bucket is frequent, and one atomic serves the warp's items of it in all rows.
      const unsigned frequent_bucket = size_and_bucket & 0xffff;
      unsigned item_count = 0;
#pragma unroll
      for (int row = 0; row < RowCount; ++row) item_count += buckets[row] == frequent_bucket ? 1 : 0;
      item_count = warp_sum(item_count);
      unsigned next_rank =
          shuffle_from_lane(get_lane_index() == 0 ? partition.allocate_rank(frequent_bucket, item_count) : 0, 0);
      return store_rows([&](unsigned bucket) {
        const unsigned peer_mask = __ballot_sync(kFullWarpMask, bucket == frequent_bucket);
        unsigned rank = next_rank + count_lanes(peer_mask & get_lower_lanes_mask());
        if (bucket != frequent_bucket) rank = partition.allocate_rank(bucket);
        next_rank += count_lanes(peer_mask);
        return rank;
      });
    }
  }
  store_rows([&](unsigned bucket) { return partition.allocate_rank(bucket); });
}

}  // namespace prim::detail
