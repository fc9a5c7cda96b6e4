// A bucket sort that makes three passes over global memory, independent of the key width. Two passes partition the keys
// into buckets that fit in shared memory, and the third sorts each bucket there. Smaller inputs need one partition
// pass.
//
// A partition pass does not make a bucket contiguous. It orders each tile independently, and the next pass gathers one
// run from each tile. Each block therefore writes one contiguous range, and no pass needs a global histogram or
// inter-block synchronization.
//
//   input       | 7 1 9 4 | 2 8 5 0 | 6 3 ...     three tiles
//   partition   | 1 4.7 9 | 2 0.8 5 | 3.6 ...     each tile ordered by bin: key < 5, then key >= 5
//   next pass     1 4       2 0       3           the runs that one block gathers
#pragma once

#include <cstddef>

#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/device/sort/overflow_sort.cuh"
#include "lib/device/sort/partition_pass.cuh"
#include "lib/device/sort/plan.cuh"
#include "lib/device/sort/tile_sort.cuh"

namespace prim::detail {

template <class Shape, class Bits, class Value>
union WorkItemSortStorage {
  RunMap<Shape> run_map;
  TileSort<Shape, Bits, Value> tile_sort;
};

// Each block sorts work item first_work_item + blockIdx.x of `level`, from `input` into `output`. A grid-stride loop
// costs registers and idle blocks cost time. A two-level sort therefore launches this kernel twice: without the loop
// for the estimated number of work items, and with UseGridStrideLoop for any remaining ones.
template <bool UseGridStrideLoop, class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    sort_work_items_kernel(SortBuffers<Bits, Value> input, SortBuffers<Bits, Value> output, KeyOrder<Bits> order,
                           PartitionLevel<Bits> level, unsigned first_work_item) {
  auto& storage = *get_dynamic_shared_memory<WorkItemSortStorage<Shape, Bits, Value>>();
  wait_for_prerequisite_grid();
  for (unsigned index = first_work_item + blockIdx.x; index < *level.work_item_count; index += gridDim.x) {
    const WorkItem work_item = level.work_items[index];
    if (!kHasValues<Value> && work_item.is_fill()) [[unlikely]] {
      const Bits key =
          order.codec.decode_key(level.get_splitter_table(work_item.segment_index).splitters[work_item.first_bin]);
      store_range<Shape::kBlockThreads>(output.keys + work_item.output_offset, static_cast<int>(work_item.size),
                                        [&](int /*rank*/) { return key; });
    } else {
      storage.run_map.build_map(level.tile_table, work_item);
      const Tile<Shape, false> tile(0, static_cast<int>(work_item.size), false);
      SortItems<Shape, Bits, Value> items;
      items.load_tile(tile, input, storage.run_map);
      __syncthreads();
      storage.tile_sort.sort_and_store(tile, items, order, output.add_offset(work_item.output_offset));
    }
    if constexpr (!UseGridStrideLoop) break;
    __syncthreads();
  }
}

// The byte offsets of one PartitionLevel's arrays in scratch memory.
template <class EncodedKey>
class LevelLayout {
 public:
  LevelLayout() = default;

  LevelLayout(ScratchLayout& layout, std::size_t max_segments, std::size_t max_tiles, std::size_t max_work_items,
              unsigned cell_count = kBinCount)
      : cell_count_(cell_count),
        max_tiles_(static_cast<unsigned>(max_tiles)),
        segments_offset_(layout.add_array<Segment<EncodedKey>>(max_segments)),
        splitter_tables_offset_(
            layout.add_array<std::byte>(max_segments * SplitterTable<EncodedKey>::get_used_bytes(cell_count))),
        bin_offsets_offset_(layout.add_array<unsigned>(max_segments * kBinCount)),
        tile_table_offset_(layout.add_array<std::uint16_t>(max_tiles * kBinCount)),
        work_items_offset_(layout.add_array<WorkItem>(max_work_items)),
        work_item_count_offset_(layout.add_array<unsigned>(1)) {}

  [[nodiscard]] PartitionLevel<EncodedKey> get_level(const Scratch& scratch, unsigned tile_size) const {
    return {.segments = scratch.get_pointer<Segment<EncodedKey>>(segments_offset_),
            .splitter_tables = scratch.get_pointer<std::byte>(splitter_tables_offset_),
            .bin_offsets = scratch.get_pointer<unsigned>(bin_offsets_offset_),
            .tile_table = {scratch.get_pointer<std::uint16_t>(tile_table_offset_), max_tiles_, tile_size},
            .work_items = scratch.get_pointer<WorkItem>(work_items_offset_),
            .work_item_count = scratch.get_pointer<unsigned>(work_item_count_offset_),
            .cell_count = cell_count_};
  }

 private:
  unsigned cell_count_ = 0;
  unsigned max_tiles_ = 0;
  std::size_t segments_offset_ = 0;
  std::size_t splitter_tables_offset_ = 0;
  std::size_t bin_offsets_offset_ = 0;
  std::size_t tile_table_offset_ = 0;
  std::size_t work_items_offset_ = 0;
  std::size_t work_item_count_offset_ = 0;
};

// The scratch layout and kernel launches of one bucket sort. `Policy` is a bucket sort policy from tuning.cuh.
template <class Policy, class Bits, class Value>
class BucketSort {
  using PlanShape = SmallTileSortShape;
  using PartitionPassShape = Policy::PartitionPassShape;
  using FinalPassShape = Policy::FinalPassShape;
  using Buffers = SortBuffers<Bits, Value>;
  static constexpr bool kHasTwoLevels = Policy::kLevelCount == 2;
  static constexpr unsigned kCapacity = FinalPassShape::kCapacity;
  static constexpr std::size_t kPlanSharedBytes = sizeof(BinSelector<PlanShape, Bits>);
  static constexpr std::size_t kPartitionSharedBytes = sizeof(TilePartition<PartitionPassShape, Bits, Value>);
  static constexpr std::size_t kFinalPassSharedBytes = sizeof(WorkItemSortStorage<FinalPassShape, Bits, Value>);

  // The maximum number of keys per segment. With one level, the average bin then holds kCapacity / 4 keys, so sampling
  // error rarely causes an overflow. With two levels it holds kCapacity / 2, because an overflow bucket then delays no
  // other block, and fewer segments give longer runs.
  static constexpr unsigned kMaxSegmentSize = kBinCount * kCapacity / (kHasTwoLevels ? 2 : 4);

 public:
  static constexpr std::size_t kSharedBytes =
      select_max(kPlanSharedBytes, kPartitionSharedBytes, kFinalPassSharedBytes);
  // The maximum key count. With two levels, a third of the first level's capacity is reserved for bin size imbalance.
  static constexpr std::size_t kMaxSize =
      select_min(std::size_t{kMaxSegmentSize} * (kHasTwoLevels ? kBinCount * 2 / 3 : 1), Policy::kMaxKeyCount);
  static_assert(kMaxSize <= std::size_t{1} << 31, "the sum of two key indices must fit in 32 bits");

  explicit BucketSort(std::size_t n)
      : key_count_(static_cast<unsigned>(n)),
        target_segment_count_(
            select_max(compute_target_segment_count(key_count_, kCapacity), ceil_div(key_count_, kMaxSegmentSize))),
        max_segments_(kHasTwoLevels ? select_min(2 * target_segment_count_, unsigned{kBinCount}) : 1),
        max_tiles_(PartitionPassShape::get_tile_count(n) + max_segments_ - 1),
        max_work_items_(compute_max_work_items(key_count_, max_segments_, kCapacity)),
        alternate_layout_(layout_, n),
        first_level_layout_(
            kHasTwoLevels ? LevelLayout<Bits>(layout_, 1, max_tiles_, max_tiles_, compute_cell_count(key_count_, false))
                          : LevelLayout<Bits>()),
        last_level_layout_(layout_, max_segments_, max_tiles_, max_work_items_,
                           compute_cell_count(key_count_, kHasTwoLevels)),
        schedule_offset_(layout_.add_array<unsigned>(kHasTwoLevels ? max_tiles_ : 0)),
        segment_count_offset_(layout_.add_array<unsigned>(1)),
        overflow_buckets_offset_(layout_.add_array<OverflowBucket>(n / kCapacity)),
        overflow_count_offset_(layout_.add_array<unsigned>(1)) {}

  [[nodiscard]] std::size_t scratch_bytes() const { return layout_.total_bytes; }

  // Returns the sampler of the first partition pass, whose bins should hold at most `bin_capacity` keys.
  [[nodiscard]] StratifiedSampler make_input_sampler(unsigned bin_capacity) const {
    return {key_count_, compute_sample_spacing(key_count_, bin_capacity), PlanShape::kCapacity};
  }

  [[nodiscard]] OverflowList get_overflow_list(const Scratch& scratch) const {
    return {scratch.get_pointer<OverflowBucket>(overflow_buckets_offset_),
            scratch.get_pointer<unsigned>(overflow_count_offset_)};
  }

  // Enqueues an in-place sort of `buffers` on the stream of `scratch`, which must hold scratch_bytes() bytes.
  void enqueue_sort(Buffers buffers, const KeyOrder<Bits>& order, const Scratch& scratch) const {
    const Buffers alternate_buffers = alternate_layout_.get_buffers(scratch);
    const PartitionLevel<Bits> last_level = last_level_layout_.get_level(scratch, PartitionPassShape::kTileItems);
    if constexpr (kHasTwoLevels) {
      const PartitionLevel<Bits> first_level = first_level_layout_.get_level(scratch, PartitionPassShape::kTileItems);
      const unsigned target_size = ceil_div(key_count_, target_segment_count_);
      // The average bucket is about half a bin smaller than max_size.
      const BucketLimits limits{.max_size = select_min(target_size + key_count_ / kBinCount / 2, kMaxSegmentSize),
                                .work_item_size = PartitionPassShape::kTileItems};
      auto* const segment_count = scratch.get_pointer<unsigned>(segment_count_offset_);
      auto* const schedule =
          Policy::has_short_runs(target_segment_count_) ? scratch.get_pointer<unsigned>(schedule_offset_) : nullptr;
      enqueue_input_partition(buffers, buffers, order, first_level, select_min(3 * target_size, kMaxSegmentSize),
                              scratch);
      launch_kernel(plan_segments_kernel<PlanShape, PartitionPassShape::kTileItems, Bits>,
                    make_dependent_grid<PlanShape>(max_segments_, kPlanSharedBytes, scratch), buffers.keys,
                    order.equivalence, first_level, limits, compute_sample_spacing(key_count_, kCapacity), kCapacity,
                    last_level, segment_count, schedule);
      launch_kernel(partition_buckets_kernel<PartitionPassShape, Bits, Value>,
                    make_dependent_grid<PartitionPassShape>(max_tiles_, kPartitionSharedBytes, scratch), buffers,
                    alternate_buffers, order.equivalence, first_level, last_level, schedule);
      enqueue_final_pass(alternate_buffers, buffers, order, segment_count, scratch);
    } else {
      enqueue_input_partition(buffers, alternate_buffers, order, last_level, kCapacity, scratch);
      enqueue_final_pass(alternate_buffers, buffers, order, nullptr, scratch);
    }
  }

 private:
  // Returns the configuration of a programmatic dependent launch.
  template <class Shape>
  static LaunchConfig make_dependent_grid(std::size_t block_count, std::size_t shared_bytes, const Scratch& scratch) {
    return {block_count, Shape::kBlockThreads, scratch.stream(), LaunchMode::kProgrammaticDependent, shared_bytes};
  }

  // Encodes the keys of `input` and partitions them into `output`, with bins selected for `bin_capacity` keys each.
  void enqueue_input_partition(Buffers input, Buffers output, const KeyOrder<Bits>& order,
                               const PartitionLevel<Bits>& level, unsigned bin_capacity, const Scratch& scratch) const {
    launch_kernel(plan_input_kernel<PlanShape, Bits>,
                  {1, PlanShape::kBlockThreads, scratch.stream(), LaunchMode::kDefault, kPlanSharedBytes}, input.keys,
                  key_count_, order, make_input_sampler(bin_capacity), bin_capacity, level,
                  last_level_layout_.get_level(scratch, PartitionPassShape::kTileItems).work_item_count,
                  get_overflow_list(scratch));
    launch_kernel(partition_input_kernel<PartitionPassShape, Bits, Value>,
                  make_dependent_grid<PartitionPassShape>(PartitionPassShape::get_tile_count(key_count_),
                                                          kPartitionSharedBytes, scratch),
                  input, output, key_count_, order, level);
  }

  // Sorts the last level's buckets from `input` into `output`, and decodes the keys. `segment_count` is a device
  // pointer, or nullptr if the level has one segment.
  void enqueue_final_pass(Buffers input, Buffers output, const KeyOrder<Bits>& order, const unsigned* segment_count,
                          const Scratch& scratch) const {
    const PartitionLevel<Bits> level = last_level_layout_.get_level(scratch, PartitionPassShape::kTileItems);
    const unsigned blocks_per_segment = ceil_div(kMinPlanBlocks, max_segments_);
    launch_kernel(plan_work_items_kernel<PlanShape::kBlockThreads, kCapacity, kHasValues<Value>, Bits>,
                  make_dependent_grid<PlanShape>(max_segments_ * blocks_per_segment, 0, scratch), level, segment_count,
                  blocks_per_segment, get_overflow_list(scratch));

    unsigned estimated_work_items = max_work_items_;
    if constexpr (kHasTwoLevels) estimated_work_items = Policy::estimate_work_item_count(key_count_);
    launch_kernel(sort_work_items_kernel<false, FinalPassShape, Bits, Value>,
                  make_dependent_grid<FinalPassShape>(estimated_work_items, kFinalPassSharedBytes, scratch), input,
                  output, order, level, 0U);
    if constexpr (kHasTwoLevels) {
      launch_kernel(sort_work_items_kernel<true, FinalPassShape, Bits, Value>,
                    make_dependent_grid<FinalPassShape>(select_min(estimated_work_items, kMaxGridStrideBlocks),
                                                        kFinalPassSharedBytes, scratch),
                    input, output, order, level, estimated_work_items);
    }
    const unsigned overflow_block_count =
        select_min(ceil_div(estimated_work_items, kWorkItemsPerOverflowBlock), kMaxGridStrideBlocks);
    launch_kernel(sort_overflow_buckets_kernel<OverflowSortShape, Bits, Value>,
                  make_dependent_grid<OverflowSortShape>(overflow_block_count, 0, scratch), output, input, order,
                  get_overflow_list(scratch));
  }

  unsigned key_count_;
  unsigned target_segment_count_;  // Used only if kHasTwoLevels is true.
  unsigned max_segments_;          // The three max_* members are upper bounds for the last partition level.
  std::size_t max_tiles_;
  unsigned max_work_items_;
  ScratchLayout layout_;
  AlternateBufferLayout<Bits, Value> alternate_layout_;
  LevelLayout<Bits> first_level_layout_, last_level_layout_;
  std::size_t schedule_offset_, segment_count_offset_, overflow_buckets_offset_, overflow_count_offset_;
};

template <class Bits, class Value>
using SmallBucketSort = BucketSort<SmallBucketPolicy, Bits, Value>;

template <class Bits, class Value>
using MediumBucketSort = BucketSort<MediumBucketPolicy<Bits, Value>, Bits, Value>;

template <class Bits, class Value>
using LargeBucketSort = BucketSort<LargeBucketPolicy<Bits, Value>, Bits, Value>;

}  // namespace prim::detail
