// Writes the results of a reduction by key, either from a block's own tile or from the scratch memory in which other
// tiles have staged them.
#pragma once

#include <cstddef>

#include "lib/block/look_back.cuh"
#include "lib/core/segment_aggregate.cuh"
#include "lib/core/views.cuh"
#include "lib/device/segmented/tuning.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

// The boundary between two runs, at the head of the second.
template <class T>
struct RunBoundary {
  T preceding_value;  // The reduction of the first run's elements in this tile. It is unspecified if there are none.
  int head_offset;    // The offset of the head in its tile.
};

// The scratch memory through which the tiles of one call communicate.
template <class T>
struct RunScratch {
  LookBack<CountedAggregate<T>> look_back;
  RunBoundary<T>* staged_boundaries;
  unsigned staging_capacity;  // The maximum number of boundaries that a tile stages, or 0 if all tiles wait.

  [[nodiscard]] __device__ bool can_stage(std::size_t head_count) const {
    return staging_capacity > 0 && head_count <= staging_capacity;
  }

  [[nodiscard]] __device__ RunBoundary<T>* get_staged_boundaries(unsigned tile_index) const {
    return staged_boundaries + std::size_t{tile_index} * staging_capacity;
  }
};

// The outputs of a reduction by key, and the input from which it reloads the key of each head.
template <View Keys, View OutKeys, View OutValues, class Op>
struct RunWriter {
  Keys keys;
  OutKeys out_keys;
  OutValues out_values;
  Op op;

  // For each boundary get_boundary(i), i < `head_count`, of the tile at `tile_offset`, writes the first run's value and
  // the second run's key, and returns get_prefix(), the aggregate of all preceding tiles. The caller is thread `rank`
  // of a group of Threads. Each thread loads up to MaxKeys keys before it calls get_prefix, because L2 may evict the
  // tile's keys while that waits.
  template <int Threads, int MaxKeys, class GetBoundary, class GetPrefix>
  __device__ auto write_boundaries(int rank, std::size_t tile_offset, int head_count, GetBoundary get_boundary,
                                   GetPrefix get_prefix) const {
    using Key = decltype(load_element(keys, 0));
    constexpr int kBatchSize = select_min(kMaxKeysInRegisters<Key>, MaxKeys);
    const auto load_keys = [&](int index) {
      return make_pack<Key, kBatchSize>([&](int i) {
        if (index + i * Threads >= head_count) return Key{};
        return load_element(keys, tile_offset + static_cast<unsigned>(get_boundary(index + i * Threads).head_offset));
      });
    };
    auto head_keys = load_keys(rank);
    const auto prefix = get_prefix();
    const std::size_t first_run = prefix.has_value ? prefix.value.heads : 0;
#pragma unroll 1
    for (int index = rank; index < head_count; index += kBatchSize * Threads) {
      if (index > rank) head_keys = load_keys(index);
      const std::size_t run = first_run + static_cast<unsigned>(index);
#pragma unroll
      for (int i = 0; i < kBatchSize; ++i) {
        if (index + i * Threads < head_count)
          store_element(out_keys, run + static_cast<std::size_t>(i) * Threads, head_keys[i]);
      }
    }

    // The tile's first head ends the run that is open at the start of the tile. No run precedes the input's first head.
    if (rank == 0 && head_count > 0 && prefix.has_value) {
      const auto [value, head_offset] = get_boundary(0);
      store_element(out_values, first_run - 1,
                    head_offset > 0 ? combine_values(prefix.value.value, value, op) : prefix.value.value);
    }
#pragma unroll 4
    for (int index = rank > 0 ? rank : Threads; index < head_count; index += Threads)
      store_element(out_values, first_run + static_cast<unsigned>(index) - 1, get_boundary(index).preceding_value);
    return prefix;
  }
};

// Writes the boundaries that the preceding siblings of tile `tile_index` have staged. All threads of the block must
// call it, after the tile's look-back.
template <class Shape, class T, class Writer>
__device__ void write_staged_boundaries(unsigned tile_index, const RunScratch<T>& scratch, const Writer& writer) {
  const CountedOp<decltype(writer.op)> segmented_op{writer.op};
  const auto sibling_count = static_cast<int>(tile_index % kWarpSize);
  const unsigned first_sibling = tile_index - tile_index % kWarpSize;
  const CountedAggregate<T> aggregate =
      scratch.look_back.load_aggregate(first_sibling + threadIdx.x % kWarpSize, get_lane_index() < sibling_count);
  const unsigned staged_mask = __ballot_sync(
      kFullWarpMask, get_lane_index() < sibling_count && aggregate.heads > 0 && scratch.can_stage(aggregate.heads));
  if (staged_mask == 0) return;
  __threadfence();  // Acquires the staged boundaries, which each sibling released before it published its aggregate.
  __syncwarp();
  const auto parent_prefix = scratch.look_back.combine_predecessors({}, segmented_op, 1);
  const auto prefix =
      combine_values(parent_prefix, warp_scan(aggregate, segmented_op, sibling_count).exclusive_prefix, segmented_op);

  // A group of lanes writes each sibling, so that the latencies of all siblings overlap.
  constexpr int kLanesPerSibling = Shape::kBlockThreads / kWarpSize;
  const int sibling = get_thread_index() / kLanesPerSibling;
  const unsigned sibling_tile = first_sibling + static_cast<unsigned>(sibling);
  const int head_count = shuffle_from_lane(static_cast<int>(aggregate.heads), sibling);
  const OptionalAggregate<CountedAggregate<T>> sibling_prefix{shuffle_from_lane(prefix.value, sibling),
                                                              sibling_tile > 0};
  writer.template write_boundaries<kLanesPerSibling, kStagedKeysInFlight>(
      get_thread_index() % kLanesPerSibling, std::size_t{sibling_tile} * Shape::kTileItems,
      (staged_mask >> sibling & 1) != 0 ? head_count : 0,
      [&](int i) { return scratch.get_staged_boundaries(sibling_tile)[i]; }, [&] { return sibling_prefix; });
}

}  // namespace prim::detail
