// One partition pass of the bucket sort. Each block orders one tile by bin in shared memory, stores it as one
// contiguous range, and records the offset of each bin. It needs no inter-block synchronization and no prior histogram.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include "lib/block/block_store.cuh"
#include "lib/block/contended_ranks.cuh"
#include "lib/block/partition.cuh"
#include "lib/block/radix_rank.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/launch.cuh"
#include "lib/device/sort/level.cuh"
#include "lib/device/sort/runs.cuh"
#include "lib/device/sort/splitters.cuh"
#include "lib/device/sort/tile_sort.cuh"
#include "lib/device/sort/tuning.cuh"

namespace prim::detail {

// Partitions one tile by bin, stably if it has values. The object must be in shared memory. All threads must call
// begin_tile, find_bins and then partition_and_store.
template <class Shape, class EncodedKey, class Value>
class TilePartition {
  static constexpr int kRowsPerThread = Shape::kRowsPerThread;
  static constexpr int kBinsPerThread = kBinCount / Shape::kBlockThreads;
  using ThreadItems = SortItems<Shape, EncodedKey, Value>;
  using Buffers = SortBuffers<EncodedKey, Value>;
  using BinOffsets = Pack<unsigned, kBinsPerThread>;

 public:
  // Storage for loading the tile. It must not be used after find_bins, because partition_and_store overwrites it.
  [[nodiscard]] __device__ RunMap<Shape>& run_map() { return lookup_.run_map; }

  // Prepares for a tile of segment `segment_index` of `level`, and returns that segment. A barrier must follow.
  __device__ Segment<EncodedKey> begin_tile(const PartitionLevel<EncodedKey>& level, unsigned segment_index) {
    if constexpr (!kHasValues<Value>) unstable_partition_.clear();
    return level.segments[segment_index];
  }

  // Returns the bin of each of the calling thread's `items` in `segment`, which begin_tile returned for `level` and
  // `segment_index`. It may contain barriers. Without splitters, a keys-only sort has none, so a warp need not wait for
  // the loads of other warps.
  __device__ HalfWords<kRowsPerThread> find_bins(const ThreadItems& items,
                                                 const KeyEquivalence<EncodedKey>& equivalence,
                                                 const PartitionLevel<EncodedKey>& level, unsigned segment_index,
                                                 const Segment<EncodedKey>& segment) {
    const auto get_key = [&](int row) {
      return kHasValues<Value> ? equivalence.canonicalize_key(items.keys[row]) : items.keys[row];
    };
    const auto compute_linear_bin = [&](int row) { return segment.linear_bins.compute_clamped_bin(get_key(row)); };
    HalfWords<kRowsPerThread> bins;
    if (segment.has_splitters()) [[unlikely]] {
      load_splitter_table(level, segment_index);
      __syncthreads();
#pragma unroll
      for (int first_row = 0; first_row < kRowsPerThread; first_row += kSearchBatchSize) {
        const auto batch_bins = lookup_.splitter_table.find_bins(
            make_pack<EncodedKey, kSearchBatchSize>([&](int i) { return get_key(first_row + i); }),
            make_pack<unsigned, kSearchBatchSize>([&](int i) { return compute_linear_bin(first_row + i); }),
            segment.search_length);
#pragma unroll
        for (int i = 0; i < kSearchBatchSize; ++i) bins.set_bits(first_row + i, batch_bins[i]);
      }
    } else {
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) bins.set_bits(row, compute_linear_bin(row));
    }
    if constexpr (kHasValues<Value>) __syncthreads();  // radix_rank_ aliases lookup_.
    return bins;
  }

  // Stores the tile's first `valid_items` items to `output`, ordered by `bins`. Records the bin offsets at `tile_index`
  // of level.tile_table, and adds them to those of segment `segment_index`. It contains barriers.
  __device__ void partition_and_store(const ThreadItems& items, HalfWords<kRowsPerThread> bins, int valid_items,
                                      const PartitionLevel<EncodedKey>& level, unsigned segment_index,
                                      unsigned tile_index, const Buffers& output) {
    if (valid_items < Shape::kTileItems) {
      const Tile<Shape, false> partial_tile(0, valid_items, false);
#pragma unroll
      for (int row = 0; row < kRowsPerThread; ++row) {
        if (!partial_tile.is_valid(row)) bins.set_bits(row, kPaddingBin);
      }
    }

    const Buffers staging_buffers{staging_.keys.get_coaligned_data(output.keys),
                                  staging_.values.get_coaligned_data(output.values)};
    scatter_items(items, bins, staging_buffers, [&](const BinOffsets& bin_offsets) {
      store_pack<CacheHint::kDefault>(&level.tile_table.get_bin_offset(tile_index, threadIdx.x * kBinsPerThread),
                                      make_pack<std::uint16_t, kBinsPerThread>([&](int i) { return bin_offsets[i]; }));
      // No sum reaches 2^32, so one 64-bit atomic adds two 32-bit offsets without a carry between them.
      static_assert(kBinsPerThread == 2);
      atomicAdd(reinterpret_cast<unsigned long long*>(level.get_bin_offsets(segment_index)) + threadIdx.x,
                bit_cast_padded<unsigned long long>(bin_offsets));
    });
    __syncthreads();
    store_staged_items<Shape::kBlockThreads>(staging_buffers.keys, output.keys, valid_items);
    if constexpr (kHasValues<Value>) {
      store_staged_items<Shape::kBlockThreads>(staging_buffers.values, output.values, valid_items);
    }
  }

 private:
  // The copy is asynchronous so that it needs no registers, which the tile's keys occupy.
  __device__ void load_splitter_table(const PartitionLevel<EncodedKey>& level, unsigned segment_index) {
    const auto* const source = reinterpret_cast<const uint4*>(&level.get_splitter_table(segment_index));
    const unsigned vector_count = SplitterTable<EncodedKey>::get_used_bytes(level.cell_count) / sizeof(uint4);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < vector_count; i += Shape::kBlockThreads) {
      __pipeline_memcpy_async(reinterpret_cast<uint4*>(&lookup_.splitter_table) + i, source + i, sizeof(uint4));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  // Scatters `items` to `staging_buffers` in the order of `bins`, and calls publish_offsets with the offsets of the
  // calling thread's bins. The keys-only overload ranks with atomic counters, and is unstable.
  template <class PublishOffsets>
  __device__ void scatter_items(const ThreadItems& items, HalfWords<kRowsPerThread> bins,
                                const Buffers& staging_buffers, PublishOffsets publish_offsets)
    requires(!kHasValues<Value>)
  {
#pragma unroll
    for (int row = 0; row < kRowsPerThread; ++row) unstable_partition_.count_item(bins[row]);
    const auto layout = unstable_partition_.template compute_layout<true>();
    publish_offsets(layout.offsets);
    allocate_contended_ranks(unstable_partition_, bins, layout.max_bucket_size,
                             [&](int row, unsigned rank) { staging_buffers.keys[rank] = items.keys[row]; });
  }

  // The key-value overload of scatter_items, which is stable.
  template <class PublishOffsets>
  __device__ void scatter_items(const ThreadItems& items, HalfWords<kRowsPerThread> bins,
                                const Buffers& staging_buffers, PublishOffsets publish_offsets)
    requires kHasValues<Value>
  {
    publish_offsets(radix_rank_.scan_digit_counts(
        radix_rank_.count_digits([](int /*row*/) { return true; }, [&](int row) { return bins[row]; })));
    bins.force_rematerialization();
    HalfWords<kRowsPerThread> ranks;
#pragma unroll
    for (int row = 0; row < kRowsPerThread; ++row) {
      ranks.set_bits(row, static_cast<unsigned>(radix_rank_.rank_key(static_cast<int>(bins[row]), kWarpSize)));
    }
    __syncthreads();  // staging_ aliases radix_rank_.
#pragma unroll
    for (int row = 0; row < kRowsPerThread; ++row) {
      staging_buffers.keys[ranks[row]] = items.keys[row];
      staging_buffers.values[ranks[row]] = items.values[row];
    }
  }

  struct StagingStorage {
    StagingBuffer<EncodedKey, Shape::kTileItems> keys;
    StagingBuffer<Value, kHasValues<Value> ? Shape::kTileItems : 1> values;
  };

  struct LookupStorage {
    RunMap<Shape> run_map;
    SplitterTable<EncodedKey> splitter_table;
  };

  union {
    LookupStorage lookup_;
    std::conditional_t<kHasValues<Value>, BlockRadixRank<Shape, kBinBits>, NoValue> radix_rank_;
    StagingStorage staging_;
  };
  std::conditional_t<kHasValues<Value>, NoValue, BlockPartition<Shape::kBlockThreads, kBinsPerThread>>
      unstable_partition_;
};

// The first partition pass. It encodes the `n` keys of `input`, and partitions one tile per block into `output`, which
// may alias `input`.
template <class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_input_kernel(SortBuffers<Bits, Value> input, SortBuffers<Bits, Value> output, unsigned n,
                           KeyOrder<Bits> order, PartitionLevel<Bits> level) {
  const unsigned tile_offset = blockIdx.x * Shape::kTileItems;
  // The prerequisite grid does not write `input`, so these loads can precede the wait for it.
  SortItems<Shape, Bits, Value> items;
  visit_tile<Shape>(blockIdx.x, {n, false},
                    [&](const auto& tile) { items.load_tile(tile, input.add_offset(tile_offset)); });
  wait_for_prerequisite_grid();
  items.encode_keys(order.codec);
  auto& tile_partition = *get_dynamic_shared_memory<TilePartition<Shape, Bits, Value>>();
  const Segment<Bits> segment = tile_partition.begin_tile(level, 0);
  __syncthreads();
  const auto bins = tile_partition.find_bins(items, order.equivalence, level, 0, segment);
  tile_partition.partition_and_store(items, bins,
                                     static_cast<int>(select_min(n - tile_offset, unsigned{Shape::kTileItems})), level,
                                     0, blockIdx.x, output.add_offset(tile_offset));
}

// The second partition pass. Each block gathers one work item of `first_level` from `input`, and partitions it into
// `output` as one tile of `second_level`. `schedule` maps blocks to work items, and nullptr means the identity.
template <class Shape, class EncodedKey, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_buckets_kernel(SortBuffers<EncodedKey, Value> input, SortBuffers<EncodedKey, Value> output,
                             KeyEquivalence<EncodedKey> equivalence, PartitionLevel<EncodedKey> first_level,
                             PartitionLevel<EncodedKey> second_level, const unsigned* schedule) {
  auto& tile_partition = *get_dynamic_shared_memory<TilePartition<Shape, EncodedKey, Value>>();
  wait_for_prerequisite_grid();
  if (blockIdx.x >= *first_level.work_item_count) return;
  const unsigned work_item_index = schedule != nullptr ? schedule[blockIdx.x] : blockIdx.x;
  // `work_item` is a reference, so each field is reloaded where it is used. A copy would need more registers.
  const WorkItem& work_item = first_level.work_items[work_item_index];
  const Segment<EncodedKey> segment = tile_partition.begin_tile(second_level, work_item.segment_index);
  tile_partition.run_map().build_map(first_level.tile_table, WorkItem(work_item));
  SortItems<Shape, EncodedKey, Value> items;
  visit_tile<Shape>(0, {work_item.size, false},
                    [&](const auto& tile) { items.load_tile(tile, input, tile_partition.run_map()); });
  const auto bins = tile_partition.find_bins(items, equivalence, second_level, work_item.segment_index, segment);
  tile_partition.partition_and_store(items, bins, static_cast<int>(work_item.size), second_level,
                                     work_item.segment_index, work_item_index,
                                     output.add_offset(work_item.output_offset));
}

}  // namespace prim::detail
