// Sorts lists of segments with the one-level bucket sort of sort/bucket_sort.cuh. One round of it makes two passes over
// global memory, and leaves each overflow bucket as a contiguous, unsorted segment. Very long segments take two rounds,
// of which the first only divides them into such segments. The radix sort takes the overflow buckets of the last round.
//
// The length of a list is known only on the device, so every kernel has a grid-stride loop.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <iterator>

#include "lib/device/segmented_sort/segment_queues.cuh"
#include "lib/device/sort/bucket_sort.cuh"

namespace prim::detail {

// Makes segment i of `level` from segment i of `list`, with bins that are selected from a sample of `keys`. It also
// zeroes the work item count of `level`.
template <class Shape, class Bits>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    select_segment_bins_kernel(const Bits* keys, KeyOrder<Bits> order, LongSegmentList list, unsigned sample_spacing,
                               unsigned bin_capacity, PartitionLevel<Bits> level) {
  wait_for_prerequisite_grid();
  if (blockIdx.x == 0 && get_thread_index() == 0) *level.work_item_count = 0;
  for (unsigned index = blockIdx.x; index < list.get_segment_count(); index += gridDim.x) {
    const Segment<Bits> segment{.offset = static_cast<unsigned>(list.segments[index].offset),
                                .size = static_cast<unsigned>(list.segments[index].size),
                                .first_tile = list.segments[index].first_tile};
    const StratifiedSampler sampler(segment.size, sample_spacing, Shape::kCapacity);
    const auto load_sample = [&](unsigned i) {
      return order.equivalence.canonicalize_key(
          order.codec.encode_key(keys[segment.offset + sampler.get_key_index(i)]));
    };
    get_dynamic_shared_memory<BinSelector<Shape, Bits>>()->select_bins(sampler, bin_capacity, load_sample, segment,
                                                                       level, index);
    __syncthreads();
  }
}

// Encodes the keys of each tile of `list`, and partitions the tile from `input` into `output`.
template <class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_segments_kernel(SortBuffers<Bits, Value> input, SortBuffers<Bits, Value> output, KeyOrder<Bits> order,
                              LongSegmentList list, PartitionLevel<Bits> level) {
  auto& tile_partition = *get_dynamic_shared_memory<TilePartition<Shape, Bits, Value>>();
  wait_for_prerequisite_grid();
  for (unsigned tile_index = blockIdx.x; tile_index < list.get_tile_count(); tile_index += gridDim.x) {
    const unsigned segment_index = list.find_segment(tile_index);
    const Segment<Bits>& segment = level.segments[segment_index];
    const unsigned offset_in_segment = (tile_index - segment.first_tile) * Shape::kTileItems;
    const unsigned tile_offset = segment.offset + offset_in_segment;
    const unsigned tile_size = select_min(segment.size - offset_in_segment, unsigned{Shape::kTileItems});
    SortItems<Shape, Bits, Value> items;
    visit_tile<Shape>(0, {tile_size, false},
                      [&](const auto& tile) { items.load_tile(tile, input.add_offset(tile_offset)); });
    items.encode_keys(order.codec);
    const Segment<Bits> tile_segment = tile_partition.begin_tile(level, segment_index);
    __syncthreads();
    const auto bins = tile_partition.find_bins(items, order.equivalence, level, segment_index, tile_segment);
    tile_partition.partition_and_store(items, bins, static_cast<int>(tile_size), level, segment_index, tile_index,
                                       output.add_offset(tile_offset));
    __syncthreads();
  }
}

// Plans the final pass of each segment of `list`, and appends the overflow buckets to `queues`.
template <int BlockThreads, unsigned Capacity, bool HasValues, class Bits>
__global__ void __launch_bounds__(BlockThreads)
    plan_segment_work_items_kernel(LongSegmentList list, PartitionLevel<Bits> level, unsigned max_bucket_size,
                                   LongSegmentQueues<Bits> queues) {
  wait_for_prerequisite_grid();
  const unsigned segment_count = list.get_segment_count();
  if (segment_count == 0) return;
  const unsigned blocks_per_segment = select_max(gridDim.x / segment_count, 1U);
  for (unsigned index = blockIdx.x; index < segment_count * blocks_per_segment; index += gridDim.x) {
    plan_work_items<BlockThreads, Capacity, HasValues>(
        level, index / blocks_per_segment, index % blocks_per_segment, blocks_per_segment, max_bucket_size,
        [&](const OverflowBucket& bucket) { queues.append_segment(bucket.offset, bucket.size); });
    __syncthreads();
  }
}

// The scratch layout and the kernel launches of the partitioned sort. Keys must have 4 or 8 bytes, and values at most
// kMaxStagedValueBytes.
template <class Bits, class Value>
class PartitionedSegmentSort {
  using PlanShape = SmallTileSortShape;
  using PartitionPassShape = MediumBucketPolicy<Bits, Value>::PartitionPassShape;
  using FinalPassShape = MediumBucketPolicy<Bits, Value>::FinalPassShape;

 public:
  static constexpr unsigned kCapacity = FinalPassShape::kCapacity;
  static constexpr unsigned kMaxOneRoundSize = kBinCount * kCapacity / 2;
  static constexpr std::size_t kMaxSize = INT_MAX;

  static bool supports_device(const DeviceProperties& device) {
    return device.fits_shared_memory(MediumBucketSort<Bits, Value>::kSharedBytes);
  }

  // Reserves memory in `layout` for up to `max_long_segments` segments with `n` <= kMaxSize items in total. Segments of
  // more than `max_one_round_size` items take two rounds.
  PartitionedSegmentSort(ScratchLayout& layout, std::size_t n, std::size_t max_long_segments,
                         unsigned max_one_round_size)
      : key_count_(static_cast<unsigned>(n)),
        max_one_round_size_(max_one_round_size),
        first_round_bucket_size_(select_max(max_one_round_size / 2, kCapacity)),
        // The first round yields at most two buckets per first_round_bucket_size_ keys, and two more per segment.
        max_segments_(static_cast<unsigned>(max_long_segments) + 4 * (key_count_ / first_round_bucket_size_)),
        max_tiles_(n / PartitionPassShape::kTileItems + max_segments_),
        max_work_items_(compute_max_work_items(key_count_, max_segments_, kCapacity)),
        list_offsets_{layout.add_array<LongSegment>(max_segments_),
                      layout.add_array<LongSegment>(n / max_one_round_size)},
        level_layout_(layout, max_segments_, max_tiles_, max_work_items_) {}

  // Adds the lists of this sort to `queues`. `counters` is a device pointer.
  void enable_lists(LongSegmentQueues<Bits>& queues, LongSegmentCounters* counters, const Scratch& scratch) const {
    for (int i = 0; i < kMaxPartitionRounds; ++i) {
      queues.partition_lists[i] = {scratch.get_pointer<LongSegment>(list_offsets_[i]),
                                   &counters->packed_partition_counts[i], PartitionPassShape::kTileItems};
    }
    queues.max_partitioned_sizes[0] = max_one_round_size_;
    queues.max_partitioned_sizes[1] = key_count_;
  }

  // Enqueues an in-place sort of the segments in the partition lists of `queues`, except for the overflow buckets that
  // it appends to queues.radix_queue.
  void enqueue_sort(SortBuffers<Bits, Value> buffers, SortBuffers<Bits, Value> alternate_buffers,
                    const KeyOrder<Bits>& order, LongSegmentQueues<Bits> queues, const DeviceProperties& device,
                    const Scratch& scratch) const {
    for (int i = key_count_ > max_one_round_size_ ? 1 : 0; i >= 0; --i) {
      std::fill(queues.max_partitioned_sizes + i, std::end(queues.max_partitioned_sizes), 0);
      enqueue_round(buffers, alternate_buffers, order, queues.partition_lists[i],
                    i > 0 ? first_round_bucket_size_ : kCapacity, queues, device, scratch);
    }
  }

 private:
  // Groups the bins of each segment of `list` into buckets of up to `bucket_size` keys. It sorts the buckets that fit
  // in one block, and appends the others to `queues`.
  void enqueue_round(SortBuffers<Bits, Value> buffers, SortBuffers<Bits, Value> alternate_buffers,
                     const KeyOrder<Bits>& order, const LongSegmentList& list, unsigned bucket_size,
                     const LongSegmentQueues<Bits>& queues, const DeviceProperties& device,
                     const Scratch& scratch) const {
    const PartitionLevel<Bits> level = level_layout_.get_level(scratch, PartitionPassShape::kTileItems);
    const auto make_grid = [&]<class Shape>(Shape /*shape*/, std::size_t max_blocks, std::size_t shared_bytes) {
      return LaunchConfig{select_min(max_blocks, device.sm_count * Shape::kMinBlocksPerSm), Shape::kBlockThreads,
                          scratch.stream(), LaunchMode::kProgrammaticDependent, shared_bytes};
    };
    launch_kernel(select_segment_bins_kernel<PlanShape, Bits>,
                  make_grid(PlanShape{}, max_segments_, sizeof(BinSelector<PlanShape, Bits>)), buffers.keys, order,
                  list, compute_sample_spacing(key_count_, kCapacity), bucket_size, level);
    launch_kernel(partition_segments_kernel<PartitionPassShape, Bits, Value>,
                  make_grid(PartitionPassShape{}, max_tiles_, sizeof(TilePartition<PartitionPassShape, Bits, Value>)),
                  buffers, alternate_buffers, order, list, level);
    launch_kernel(plan_segment_work_items_kernel<PlanShape::kBlockThreads, kCapacity, kHasValues<Value>, Bits>,
                  make_grid(PlanShape{}, max_work_items_, 0), list, level, bucket_size, queues);
    launch_kernel(
        sort_work_items_kernel<true, FinalPassShape, Bits, Value>,
        make_grid(FinalPassShape{}, max_work_items_, sizeof(WorkItemSortStorage<FinalPassShape, Bits, Value>)),
        alternate_buffers, buffers, order, level, 0U);
  }

  unsigned key_count_;
  unsigned max_one_round_size_;
  unsigned first_round_bucket_size_;
  unsigned max_segments_;
  std::size_t max_tiles_;
  unsigned max_work_items_;
  std::size_t list_offsets_[kMaxPartitionRounds];
  LevelLayout<Bits> level_layout_;
};

}  // namespace prim::detail
