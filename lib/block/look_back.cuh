// A deterministic decoupled look-back. It gives a tile its exclusive prefix while other blocks are still running, so
// that a scan needs a single pass.
//
// Tiles are the leaves of a tree with 32 children per node. Each tile publishes its aggregate, and the last tile under
// a node publishes the node's aggregate. A tile's exclusive prefix combines the preceding siblings of the tile and of
// each of its ancestors:
//
//   level 1    [ 0..31 ] [ 32..63 ] [ 64..
//   level 0                          64  65  66        exclusive prefix of tile 66 = [0..31] [32..63] 64 65
//
// The look-back of Merrill and Garland (2016) combines whichever prefixes have been published so far. This one
// associates the operands identically on every run, so floating-point results are bitwise reproducible. A block waits
// only for blocks with a lower index, which the hardware schedules first.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/core/optional_aggregate.cuh"
#include "lib/core/status.cuh"
#include "lib/core/words.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

// The maximum depth of the look-back tree. A block needs one warp per level.
inline constexpr int kMaxLookBackLevels = 7;

template <class T>
class LookBack {
 public:
  // Returns the size in bytes of the status words for `tile_count` tiles. It is 0 for one tile, which publishes no
  // aggregate.
  static std::size_t get_scratch_bytes(std::size_t tile_count) {
    return tile_count > 1 ? 2 * tile_count * kWordCount<T> * sizeof(StatusWord) : 0;
  }

  // `status_words` is get_scratch_bytes(tile_count) bytes of global memory, aligned to 16 bytes, which must be zeroed
  // before any block publishes or loads an aggregate.
  LookBack(StatusWord* status_words, std::size_t tile_count)
      : status_words_(status_words), tile_count_(static_cast<unsigned>(tile_count)) {
    while ((tile_count - 1) >> (kLevelBits * level_count_) != 0) ++level_count_;
  }

  // Publishes `tile_aggregate` for tile `tile_index`. Exactly one thread of the grid calls it for each tile.
  __device__ void publish_aggregate(unsigned tile_index, const T& tile_aggregate) const {
    publish_node(0, tile_index, tile_aggregate);
  }

  // Spins until the predecessors of tile `tile_index` and the tile itself are published, and stores one reduction per
  // level in static shared memory. It also publishes each node whose last tile is `tile_index`.
  // All threads of the block must call it. It contains no barrier.
  template <class Op>
  __device__ void load_predecessors(unsigned tile_index, Op op) const {
    const int level = get_warp_index();
    if (level >= level_count_) return;
    const unsigned node_index = tile_index >> (kLevelBits * level);
    const auto predecessor_count = static_cast<int>(node_index % kWarpSize);
    const bool completes_parent =
        level + 1 < level_count_ && (tile_index + 1) % (1U << (kLevelBits * (level + 1))) == 0;

    const bool should_load = get_lane_index() < predecessor_count + (level == 0 || completes_parent ? 1 : 0);
    const T sibling_aggregate = spin_until_published(
        level, node_index - static_cast<unsigned>(predecessor_count - get_lane_index()), should_load);
    const T level_prefix = warp_reduce(sibling_aggregate, op, predecessor_count);
    const T node_aggregate = shuffle_from_lane(sibling_aggregate, predecessor_count);
    if (get_lane_index() != 0) return;
    if (completes_parent)
      publish_node(level + 1, node_index / kWarpSize, combine_values(level_prefix, node_aggregate, op));
    get_level_prefixes()[level] = {level_prefix, predecessor_count > 0};
  }

  // Returns `init` combined with the aggregates of all preceding tiles. Any thread may call it, after
  // load_predecessors and a barrier. A `min_level` of 1 omits the tile's siblings.
  template <class Op>
  __device__ OptionalAggregate<T> combine_predecessors(OptionalAggregate<T> init, Op op, int min_level = 0) const {
    for (int level = level_count_ - 1; level >= min_level; --level)
      init = combine_values(init, get_level_prefixes()[level], op);
    return init;
  }

  // Returns the aggregate of tile `tile_index` to each lane that passes `should_load`, once it is published. All 32
  // lanes must call it.
  [[nodiscard]] __device__ T load_aggregate(unsigned tile_index, bool should_load) const {
    return spin_until_published(0, tile_index, should_load);
  }

  // Publishes thread 0's `tile_aggregate` for tile `tile_index`, and returns to every thread `init` combined with the
  // aggregates of all preceding tiles. All threads of the block must call it. It contains one barrier, unless the grid
  // has a single tile.
  template <class Op>
  __device__ OptionalAggregate<T> compute_exclusive_prefix(unsigned tile_index, const T& tile_aggregate,
                                                           const OptionalAggregate<T>& init, Op op) const {
    if (level_count_ == 0) return init;
    if (get_thread_index() == 0) publish_aggregate(tile_index, tile_aggregate);
    load_predecessors(tile_index, op);
    __syncthreads();
    return combine_predecessors(init, op);
  }

 private:
  static constexpr int kLevelBits = 5;
  static constexpr StatusWord kPublishedFlag = StatusWord{1} << 32;

  __device__ static SharedArray<OptionalAggregate<T>, kMaxLookBackLevels>& get_level_prefixes() {
    __shared__ SharedArray<OptionalAggregate<T>, kMaxLookBackLevels> level_prefixes;
    return level_prefixes;
  }

  // Returns the status words of node `node_index` at tree `level`. Level 0 has capacity for `tile_count_` nodes, and
  // each higher level has half the capacity of the previous level.
  [[nodiscard]] __device__ StatusWord* get_node_words(int level, unsigned node_index) const {
    const std::size_t node_capacity = 2 * std::size_t{tile_count_};
    return status_words_ + (node_capacity - (node_capacity >> level) + node_index) * kWordCount<T>;
  }

  // Each 32-bit word of `aggregate` is stored with its own flag, so the stores need no ordering.
  __device__ void publish_node(int level, unsigned node_index, const T& aggregate) const {
    const Words<T> words = split_into_words(aggregate);
#pragma unroll
    for (int i = 0; i < kWordCount<T>; ++i) {
      store_relaxed(get_node_words(level, node_index)[i], kPublishedFlag | words[i]);
    }
  }

  // Returns the aggregate of node `node_index` to each lane that passes `is_pending`. All 32 lanes must call it.
  [[nodiscard]] __device__ T spin_until_published(int level, unsigned node_index, bool is_pending) const {
    Words<T> words{};
    while (__any_sync(kFullWarpMask, is_pending)) {
      if (!is_pending) continue;
      const auto status = load_relaxed_words<kWordCount<T>>(get_node_words(level, node_index));
      is_pending = false;
#pragma unroll
      for (int i = 0; i < kWordCount<T>; ++i) {
        is_pending = is_pending || status[i] < kPublishedFlag;
        words[i] = static_cast<std::uint32_t>(status[i]);
      }
    }
    return assemble_from_words<T>(words);
  }

  StatusWord* status_words_;
  unsigned tile_count_;
  int level_count_ = 0;
};

}  // namespace prim::detail
