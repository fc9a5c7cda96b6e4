// One pass of the comparison sort. Each block loads one range of each of several sorted runs, and merges the ranges in
// shared memory along a binary tree.
#pragma once

#include <cstddef>

#include "lib/block/merge_path.cuh"
#include "lib/core/launch.cuh"
#include "lib/device/comparison_sort/items.cuh"
#include "lib/device/comparison_sort/multiway_partition.cuh"
#include "lib/device/comparison_sort/tile_sort.cuh"
#include "lib/warp/reduce_scan.cuh"

namespace prim::detail {

// Returns the maximum number of items that a block merges from `fan_in` runs. No thread works on two pairs of lists, so
// each pair after the first may leave the slots of one thread unused. A multiple of kWarpSize keeps the stores aligned.
template <class Shape>
constexpr unsigned get_multiway_tile_size(int fan_in) {
  const int max_size = (Shape::kBlockThreads - fan_in / 2 + 1) * Shape::kItemsPerThread;
  return static_cast<unsigned>(max_size - max_size % kWarpSize);
}

// Merges `range_count` sorted ranges of global memory into a tile. The object must be in shared memory. The call
// sequence is set_ranges, a barrier, load_ranges, build_tree, a barrier, and merge_ranges.
template <class Shape>
class BlockMultiwayMerge {
  static constexpr int kCount = Shape::kItemsPerThread;

 public:
  // Range r has the indices from splits[r] to splits[range_count + r]. The splits of an inconsistent comparator may
  // decrease, so the ranges are clamped to `max_item_count` items in all. All lanes of one warp must call it.
  __device__ void set_ranges(const std::size_t* splits, int range_count, std::size_t max_item_count) {
    const int range = get_lane_index();
    const bool is_valid = range < range_count;
    const std::size_t begin = is_valid ? splits[range] : 0;
    const std::size_t end = is_valid ? splits[range_count + range] : 0;
    const auto size = static_cast<int>(select_min(select_max(begin, end) - begin, max_item_count));
    const OptionalAggregate<int> exclusive_prefix = warp_scan(size, Plus{}).exclusive_prefix;
    const int offset = exclusive_prefix.has_value ? exclusive_prefix.value : 0;
    // One more range fills the rest of the tile from the start of the input, so that no load needs a predicate.
    range_offsets_[range] =
        range <= range_count ? select_min(offset, static_cast<int>(max_item_count)) : Shape::kCapacity;
    source_bases_[range] = is_valid ? begin - static_cast<std::size_t>(offset) : 0;
  }

  [[nodiscard]] __device__ int get_item_count(int range_count) const { return range_offsets_[range_count]; }

  // Copies the ranges of `input`, which must have at least Shape::kCapacity items, to consecutive indices of `tile`.
  template <class Key, class Value>
  __device__ void load_ranges(SortBuffers<Key, Value> input, MergeItem<Key, Value>* tile) const {
    const int first_index = get_warp_striped_index<Shape>();
    visit_item_accessor(input, [&](const auto& accessor) {
      int next_range = 0;
      int range_end = 0;  // Relative to first_index.
      SortBuffers<Key, Value> source{};
      const auto load_row = [&](int row) {
        const int row_offset = row * kWarpSize;
        if (row_offset >= range_end) {
#pragma unroll 1
          while (row_offset >= range_end) range_end = range_offsets_[++next_range] - first_index;
          source = input.add_offset(source_bases_[next_range - 1] + static_cast<std::size_t>(first_index));
        }
        return accessor.load_item(source.add_offset(row_offset));
      };
      store_thread_items<kWarpSize>(tile + first_index, make_pack<MergeItem<Key, Value>, kCount>(load_row));
    });
  }

  // Computes the inputs and the output of each node of the merge tree. All threads must call it.
  __device__ void build_tree(int range_count) {
    const int node = get_thread_index();
    if (node == 0 || node >= range_count) return;
    const int depth = 31 - __clz(node);
    const int pair = node - (1 << depth);
    const int child_ranges = range_count >> (depth + 1);
    const auto get_child_begin = [&](int child) { return get_list_begin(2 * pair + child, child_ranges); };
    const auto get_child_end = [&](int child) {
      const int first_range = (2 * pair + child) * child_ranges;
      return get_child_begin(child) + range_offsets_[first_range + child_ranges] - range_offsets_[first_range];
    };
    node_inputs_[node] = {get_child_begin(0), get_child_end(0), get_child_begin(1), get_child_end(1)};
    node_outputs_[node] = get_list_begin(pair, 2 * child_ranges);
  }

  // Leaves the merged items at the start of `tile`. All threads must call it. It ends with a barrier.
  template <class Item, class ItemLess>
  __device__ void merge_ranges(Item* tile, int range_count, const ItemLess& less) const {
    const int thread_offset = get_thread_index() * kCount;
#pragma unroll 1
    for (int first_node = range_count / 2; first_node > 0; first_node /= 2) {
      const int node = find_partition_point(first_node, 2 * first_node - 1,
                                            [&](int i) { return node_outputs_[i + 1] <= thread_offset; });
      merge_tile_level<Shape>(tile, node_inputs_[node], thread_offset - node_outputs_[node], less);
    }
  }

 private:
  // Returns the index in the tile of list number `list` of the level whose lists each consist of `list_ranges` ranges.
  // A merged list starts at the first slot of a thread.
  [[nodiscard]] __device__ int get_list_begin(int list, int list_ranges) const {
    const int first_range = list * list_ranges;
    return list_ranges == 1 ? range_offsets_[first_range] : (range_offsets_[first_range] / kCount + list) * kCount;
  }

  // Range r is loaded to index range_offsets_[r] of the tile, and index i of the tile from source_bases_[r] + i.
  int range_offsets_[kWarpSize];
  std::size_t source_bases_[kWarpSize];
  // The root of the tree is node 1, and the children of node i are 2 * i and 2 * i + 1.
  MergeRanges node_inputs_[kMaxMergeFanIn];
  int node_outputs_[kMaxMergeFanIn];
};

// Returns the four splits, in shared memory, that bound the `item_count` outputs from index `rank` of the merge of the
// two runs at `group_offset`. All threads must call it. It ends with a barrier.
template <class Key, class Compare>
__device__ const std::size_t* find_two_way_splits(const Key* keys, const MultiwayMergePass& pass,
                                                  std::size_t group_offset, std::size_t rank, std::size_t item_count,
                                                  const Compare& less) {
  __shared__ std::size_t splits[2][2];
  if (get_warp_index() < 2) {
    const std::size_t b_offset = select_min(group_offset + pass.run_size, pass.n);
    const std::size_t diagonal = get_warp_index() == 0 ? rank : rank + item_count;
    const std::size_t a_count =
        find_merge_path<SearchScope::kWarp>(b_offset - group_offset, select_min(pass.run_size, pass.n - b_offset),
                                            diagonal, [&](std::size_t a_index, std::size_t b_index) {
                                              return static_cast<bool>(detail::invoke_on_device(
                                                  less, keys[b_offset + b_index], keys[group_offset + a_index]));
                                            });
    if (get_lane_index() == 0) {
      splits[get_warp_index()][0] = group_offset + a_count;
      splits[get_warp_index()][1] = b_offset + diagonal - a_count;
    }
  }
  __syncthreads();
  return &splits[0][0];
}

// Each block computes one tile of `pass` from `input`. If Shape::kMaxFanIn exceeds 2, partition_runs_kernel must have
// written `splits`. Otherwise each block searches its own.
template <class Shape, class Key, class Value, class Compare>
__global__ void __launch_bounds__(Shape::kBlockThreads, Shape::kMinBlocksPerSm)
    merge_runs_kernel(SortBuffers<Key, Value> input, SortBuffers<Key, Value> output, const std::size_t* splits,
                      MultiwayMergePass pass, MergeItemLess<Compare> less) {
  __shared__ BlockMultiwayMerge<Shape> block_merge;
  auto* const tile = get_dynamic_shared_memory<MergeItem<Key, Value>>();
  const int fan_in = Shape::kMaxFanIn == 2 ? 2 : pass.fan_in;
  const unsigned group = blockIdx.x / pass.tiles_per_group;
  const std::size_t group_offset = group * pass.get_group_size();
  const std::size_t rank = std::size_t{blockIdx.x % pass.tiles_per_group} * pass.tile_size;
  const std::size_t item_count =
      select_min(std::size_t{pass.tile_size}, pass.get_group_size() - rank, pass.n - group_offset - rank);
  wait_for_prerequisite_grid();

  if constexpr (Shape::kMaxFanIn == 2) {
    splits = find_two_way_splits(input.keys, pass, group_offset, rank, item_count, less.less);
  } else {
    splits += (std::size_t{blockIdx.x} + group) * static_cast<std::size_t>(fan_in);
  }
  if (get_warp_index() == 0) block_merge.set_ranges(splits, fan_in, item_count);
  __syncthreads();
  block_merge.load_ranges(input, tile);
  block_merge.build_tree(fan_in);
  __syncthreads();
  block_merge.merge_ranges(tile, fan_in, less);
  store_merge_tile<Shape>(tile, block_merge.get_item_count(fan_in), output, group_offset + rank);
}

}  // namespace prim::detail
