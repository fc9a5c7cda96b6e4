// The planning kernels of the bucket sort. Each runs before a pass, and computes that pass's bins or work items.
#pragma once

#include "lib/core/launch.cuh"
#include "lib/device/sort/bin_selector.cuh"
#include "lib/device/sort/buckets.cuh"
#include "lib/device/sort/schedule.cuh"

namespace prim::detail {

// A single block selects the bins of the first `level` from a sample of the `n` `keys`. It also zeroes
// *final_work_item_count and the bucket count of `overflow_list`.
template <class Shape, class Bits>
__global__ void __launch_bounds__(Shape::kBlockThreads)
    plan_input_kernel(const Bits* keys, unsigned n, KeyOrder<Bits> order, StratifiedSampler sampler,
                      unsigned bin_capacity, PartitionLevel<Bits> level, unsigned* final_work_item_count,
                      OverflowList overflow_list) {
  using Selector = BinSelector<Shape, Bits>;
  wait_for_prerequisite_grid();
  const auto load_sample = [&](unsigned i) {
    return order.equivalence.canonicalize_key(order.codec.encode_key(keys[sampler.get_key_index(i)]));
  };
  get_dynamic_shared_memory<Selector>()->select_bins(sampler, bin_capacity, load_sample, {.offset = 0, .size = n},
                                                     level, 0);
  if (get_thread_index() == 0) *final_work_item_count = *overflow_list.bucket_count = 0;
}

// Block i makes segment i of `second_level` from bucket i of `first_level`. It splits the bucket into work items of
// TileSize keys, and selects the segment's bins from a sample of `keys`. The kernel writes the number of buckets to
// *segment_count, and fills `schedule` unless that is nullptr.
template <class Shape, unsigned TileSize, class EncodedKey>
__global__ void __launch_bounds__(Shape::kBlockThreads, clamp_blocks_per_sm(Shape::kBlockThreads, 2))
    plan_segments_kernel(const EncodedKey* keys, KeyEquivalence<EncodedKey> equivalence,
                         PartitionLevel<EncodedKey> first_level, BucketLimits limits, unsigned sample_spacing,
                         unsigned bin_capacity, PartitionLevel<EncodedKey> second_level, unsigned* segment_count,
                         unsigned* schedule) {
  using Selector = BinSelector<Shape, EncodedKey>;
  wait_for_prerequisite_grid();
  auto& buckets = *get_dynamic_shared_memory<BucketList<Shape::kBlockThreads>>();
  buckets.group_bins(first_level.get_bin_offsets(0), limits);
  const unsigned bucket_count = buckets.bucket_count();
  if (blockIdx.x >= bucket_count) return;
  if (blockIdx.x == 0 && get_thread_index() == 0) {
    *segment_count = bucket_count;
    *first_level.work_item_count = buckets.get_work_item_offset(bucket_count);
  }
  const WorkItem bucket = buckets.make_work_item(blockIdx.x, first_level.segments[0], first_level.tile_table);
  const unsigned first_tile = buckets.get_work_item_offset(blockIdx.x);
  if (schedule != nullptr) schedule_work_items(buckets, blockIdx.x, schedule);

  // The dynamic shared memory holds `buckets`, then sampled_key_indices, and then the Selector.
  auto* const sampled_key_indices = get_dynamic_shared_memory<unsigned>();
  const StratifiedSampler sampler(bucket.size, sample_spacing, Shape::kCapacity);
  for_each_run<Shape::kBlockThreads, kPlanTilesPerThread>(first_level.tile_table, bucket, [&](const KeyRun& run) {
    write_work_item_bounds<TileSize>(bucket, run, first_level.tile_table, first_level.work_items + first_tile);
    const unsigned end_rank = select_min(run.first_rank + run.size, sampler.sample_count() * sampler.stratum_size());
#pragma unroll 1
    for (unsigned sample_index = run.first_rank / sampler.stratum_size();
         sample_index * sampler.stratum_size() < end_rank; ++sample_index) {
      const unsigned offset_in_run = sampler.get_key_index(sample_index) - run.first_rank;
      if (offset_in_run < run.size) sampled_key_indices[sample_index] = run.input_offset + offset_in_run;
    }
  });
  __syncthreads();
  get_dynamic_shared_memory<Selector>()->select_bins(
      sampler, bin_capacity, [&](unsigned i) { return equivalence.canonicalize_key(keys[sampled_key_indices[i]]); },
      {.offset = bucket.output_offset, .size = bucket.size, .first_tile = first_tile}, second_level, blockIdx.x);
}

// Returns an upper bound on the work items that plan_work_items creates for `n` keys in `segment_count` segments. Two
// adjacent buckets have more than `capacity` keys, and splitting adds at most one work item per `capacity` keys.
inline unsigned compute_max_work_items(unsigned n, unsigned segment_count, unsigned capacity) {
  return 3 * (n / capacity) + segment_count;
}

// A bucket that is split into several work items.
struct LargeBucket {
  std::uint16_t bucket_index;
  bool is_fill;
};

// Appends to `level` the final pass's work items for segment `segment_index`, of at most Capacity keys each, and calls
// record_overflow(bucket) in one thread for each OverflowBucket. Unless HasValues, a large bucket of one repeated key
// becomes fill work items. Splitting any other bucket is slow, so `blocks_per_segment` blocks share each segment's
// buckets. The caller is number `block_rank` among them. Bins are grouped into buckets of up to `max_bucket_size` keys,
// which must be at least Capacity.
//
// All threads must call it. It uses static shared memory, and a barrier is required before the next call.
template <int BlockThreads, unsigned Capacity, bool HasValues, class EncodedKey, class RecordOverflow>
__device__ void plan_work_items(const PartitionLevel<EncodedKey>& level, unsigned segment_index, unsigned block_rank,
                                unsigned blocks_per_segment, unsigned max_bucket_size, RecordOverflow record_overflow) {
  __shared__ BucketList<BlockThreads> buckets;
  __shared__ unsigned work_item_base;
  __shared__ LargeBucket large_buckets[kBinCount];
  __shared__ unsigned large_bucket_count;
  const Segment<EncodedKey> segment = level.segments[segment_index];
  buckets.group_bins(level.get_bin_offsets(segment_index), {.max_size = max_bucket_size, .work_item_size = Capacity});

  const unsigned first_bucket = buckets.bucket_count() * block_rank / blocks_per_segment;
  const unsigned end_bucket = buckets.bucket_count() * (block_rank + 1) / blocks_per_segment;
  const unsigned work_item_count =
      buckets.get_work_item_offset(end_bucket) - buckets.get_work_item_offset(first_bucket);
  if (get_thread_index() == 0) {
    work_item_base = atomicAdd(level.work_item_count, work_item_count) - buckets.get_work_item_offset(first_bucket);
    large_bucket_count = 0;
  }
  __syncthreads();
  const auto get_work_items = [&](unsigned bucket_index) {
    return level.work_items + (work_item_base + buckets.get_work_item_offset(bucket_index));
  };

  for (unsigned bucket_index = first_bucket + threadIdx.x; bucket_index < end_bucket; bucket_index += BlockThreads) {
    const WorkItem bucket = buckets.make_work_item(bucket_index, segment, level.tile_table);
    if (bucket.size <= Capacity) {
      *get_work_items(bucket_index) = bucket;
      continue;
    }
    const bool has_single_key = bucket.size > max_bucket_size && segment.has_splitters() &&
                                level.get_splitter_table(segment_index).is_single_key_bin(bucket.first_bin);
    if (!has_single_key) record_overflow(OverflowBucket{bucket.output_offset, bucket.size});
    large_buckets[atomicAdd(&large_bucket_count, 1U)] = {static_cast<std::uint16_t>(bucket_index),
                                                         has_single_key && !HasValues};
  }
  if (work_item_count == end_bucket - first_bucket) return;
  __syncthreads();
  for (unsigned i = 0; i < large_bucket_count; ++i) {
    const WorkItem bucket = buckets.make_work_item(large_buckets[i].bucket_index, segment, level.tile_table);
    WorkItem* const work_items = get_work_items(large_buckets[i].bucket_index);
    if (large_buckets[i].is_fill) {
      for (unsigned index = threadIdx.x; index < ceil_div(bucket.size, Capacity); index += BlockThreads) {
        work_items[index] = {.first_bin = bucket.first_bin,
                             .size = select_min(Capacity, bucket.size - index * Capacity),
                             .output_offset = bucket.output_offset + index * Capacity,
                             .segment_index = segment_index};
      }
    } else {
      for_each_run<BlockThreads, kPlanTilesPerThread>(level.tile_table, bucket, [&](const KeyRun& run) {
        write_work_item_bounds<Capacity>(bucket, run, level.tile_table, work_items);
      });
    }
  }
}

// Plans the final pass of all segments of `level`, and appends their overflow buckets to `overflow_list`.
// `segment_count` is nullptr if the level has one segment.
template <int BlockThreads, unsigned Capacity, bool HasValues, class EncodedKey>
__global__ void __launch_bounds__(BlockThreads)
    plan_work_items_kernel(PartitionLevel<EncodedKey> level, const unsigned* segment_count, unsigned blocks_per_segment,
                           OverflowList overflow_list) {
  wait_for_prerequisite_grid();
  const unsigned segment_index = blockIdx.x / blocks_per_segment;
  if (segment_count != nullptr && segment_index >= *segment_count) return;
  plan_work_items<BlockThreads, Capacity, HasValues>(
      level, segment_index, blockIdx.x % blocks_per_segment, blocks_per_segment, Capacity,
      [&](const OverflowBucket& bucket) { overflow_list.buckets[atomicAdd(overflow_list.bucket_count, 1U)] = bucket; });
}

}  // namespace prim::detail
