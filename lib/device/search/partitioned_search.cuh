// The partitioned path of a search, for many queries without locality in a table that exceeds shared memory. The table
// is divided into kSearchWindowCount windows of equal size, whatever the distribution of its keys.
//
//   sample_queries_kernel     measures the locality of the queries, and estimates their number in each window
//   partition_queries_kernel  partitions each tile of the queries by window
//   search_windows_kernel     replaces the queries with their bounds; a block's SearchTree covers only one window
//   restore_order_kernel      permutes the bounds of each tile back into the order of the queries
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/block/reduce_scan.cuh"
#include "lib/core/binary_search.cuh"
#include "lib/device/partitioned_tiles.cuh"
#include "lib/device/search/direct_search.cuh"

namespace prim::detail {

inline constexpr unsigned kSampledQueryCount = kSampledRangeCount * kSearchThreads;

// Builds the SearchTree whose buckets are the windows of the table. All threads of the block must call it.
template <class Input>
__device__ auto build_window_tree(const Input& input) {
  __shared__ SharedArray<decltype(load_element(input.table, 0)), kSearchWindowCount> nodes;
  return input.build_tree(0, input.table_size, nodes.data(), sizeof(nodes));
}

// Each warp counts the distinct windows of 32 consecutive queries, and each block writes the sum to `path_selector`.
// Each block also writes a histogram of the windows of scattered queries to its row of `sample_counts`.
template <class Input>
__global__ void __launch_bounds__(kSearchThreads)
    sample_queries_kernel(PathSelector path_selector, Input input, unsigned* sample_counts) {
  constexpr int kWarpCount = kSearchThreads / kWarpSize;
  __shared__ unsigned histogram[kSearchWindowCount];
  wait_for_prerequisite_grid();
  // Multiplicative hashing gives a low-discrepancy sample of [0, range).
  const auto get_position = [](unsigned sample, std::size_t range) {
    return __umulhi(sample * 2654435761U, static_cast<unsigned>(range));
  };
  const unsigned sample = blockIdx.x * kSearchThreads + threadIdx.x;
  const Pack<decltype(load_element(input.queries, 0)), 2> queries{
      {load_element(input.queries,
                    get_position(sample / kWarpSize, input.query_count - kWarpSize) + sample % kWarpSize),
       load_element(input.queries, get_position(sample, input.query_count))}};
  if (threadIdx.x < kSearchWindowCount) histogram[threadIdx.x] = 0;
  const auto windows = build_window_tree(input).find_buckets(queries);

  atomicAdd(&histogram[windows[1]], 1U);
  const bool is_first_peer = (__match_any_sync(kFullWarpMask, windows[0]) & get_lower_lanes_mask()) == 0;
  const int distinct_window_count = __syncthreads_count(is_first_peer);
  if (threadIdx.x == 0)
    path_selector.page_counts[blockIdx.x] = static_cast<unsigned>(distinct_window_count / kWarpCount);
  if (threadIdx.x < kSearchWindowCount)
    sample_counts[blockIdx.x * kSearchWindowCount + threadIdx.x] = histogram[threadIdx.x];
}

// Partitions each tile of the queries by window, and writes the result to `partitioned`.
template <class Shape, class Input, class Cell>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_queries_kernel(PathSelector path_selector, Input input, Extent extent,
                             PartitionedTiles<Cell> partitioned) {
  using Query = decltype(load_element(input.queries, 0));
  constexpr int kWindowsPerWord = 4;
  static_assert(kSearchWindowCount <= 256, "a window index must fit in a byte");
  if (!path_selector.wait_if_partitioned_path()) return;
  __shared__ BlockPartition<Shape::kBlockThreads> partition;
  const auto tree = build_window_tree(input);
  for (unsigned tile_index = blockIdx.x; tile_index < partitioned.tile_count; tile_index += gridDim.x) {
    visit_vectorized_or_scalar_tile<Shape>(tile_index, extent, [&]<class Tile>(const Tile& tile) {
      constexpr int kWidth = Tile::kVectorWidth;
      const auto queries = tile.template load<Query>(input.queries);
      const auto packed_windows = make_pack<unsigned, Tile::kRowsPerThread * kWidth / kWindowsPerWord>([&](int word) {
        if (!tile.is_valid(word * kWindowsPerWord / kWidth, word * kWindowsPerWord % kWidth)) return 0U;
        const auto windows = tree.find_buckets(make_pack<Query, kWindowsPerWord>([&](int i) {
          const int index = word * kWindowsPerWord + i;
          return tile.is_valid(index / kWidth, index % kWidth) ? queries[index / kWidth][index % kWidth]
                                                               : queries[0][0];
        }));
        return windows[0] | windows[1] << 8 | windows[2] << 16 | windows[3] << 24;
      });
      const auto cells = make_pack<Pack<Cell, kWidth>, Tile::kRowsPerThread>([&](int row) {
        return make_pack<Cell, kWidth>([&](int item) { return bit_cast_padded<Cell>(queries[row][item]); });
      });
      partition_tile(partition, tile, tile_index, cells, partitioned, [&](int row, int item, unsigned zero) {
        const int index = row * kWidth + item;
        return (packed_windows[index / kWindowsPerWord] + zero) >> (index % kWindowsPerWord * 8) & 0xff;
      });
    });
  }
}

// A block searches the runs of `window` in the tiles first_tile, first_tile + tile_stride, and so on.
struct WindowAssignment {
  unsigned window;
  unsigned first_tile;
  unsigned tile_stride;
};

// Returns the calling block's assignment, whose tile_stride is 0 if it has no work. Each window receives one block, and
// a fraction of the other blocks that is proportional to its samples. All threads of the block must call it.
__device__ inline WindowAssignment assign_window(const unsigned* sample_counts) {
  __shared__ WindowAssignment assignment;
  unsigned block_count = 0;
  if (threadIdx.x < kSearchWindowCount) {
    const unsigned sample_count = sum_items(make_pack<unsigned, kSampledRangeCount>(
        [&](int row) { return sample_counts[static_cast<unsigned>(row) * kSearchWindowCount + threadIdx.x]; }));
    block_count = 1 + sample_count * (gridDim.x - kSearchWindowCount) / kSampledQueryCount;
  }
  if (threadIdx.x == 0) assignment = {};
  const unsigned rank =
      blockIdx.x - block_exclusive_sum<kSearchThreads / kWarpSize>(block_count).exclusive_prefix.value;
  if (rank < block_count) assignment = {threadIdx.x, rank, block_count};
  __syncthreads();
  return assignment;
}

// Replaces the queries in `chunk_count` chunks of `cells` with their bounds in `tree`. A chunk has 1 to 32 consecutive
// cells, and lane i passes the offset and the size of chunk i. All 32 lanes must call it.
template <class Query, int Count, class Tree, class Cell>
__device__ void search_chunks(const Tree& tree, Cell* cells, unsigned chunk_offset, int chunk_size, int chunk_count) {
  for (int first_chunk = 0; first_chunk < chunk_count; first_chunk += Count) {
    Pack<unsigned, Count> indices;
    Pack<bool, Count> is_valid;
    // A search without a query repeats another query, so the comparator never receives padding.
    const auto queries = make_pack<Query, Count>([&](int i) {
      const int chunk = select_min(first_chunk + i, chunk_count - 1);
      is_valid[i] = get_lane_index() < shuffle_from_lane(chunk_size, chunk) && first_chunk + i < chunk_count;
      indices[i] = shuffle_from_lane(chunk_offset, chunk) + static_cast<unsigned>(is_valid[i] ? get_lane_index() : 0);
      return bit_cast_padded<Query>(cells[indices[i]]);
    });
    __syncwarp();
    const auto bounds = tree.find_bounds(queries, is_valid, kSequentialSearchBytes);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (is_valid[i]) cells[indices[i]] = static_cast<Cell>(bounds[i]);
    }
  }
}

// Replaces each query in `partitioned` with its bound. Blocks are scheduled in index order, so the resident blocks read
// few windows of the table, which stay in L2. Runs may have any size, so a block divides them into chunks of 32 cells,
// and assigns the same number of chunks to each warp.
template <class Input, class Cell>
__global__ void __launch_bounds__(kSearchThreads)
    search_windows_kernel(PathSelector path_selector, Input input, const unsigned* sample_counts,
                          PartitionedTiles<Cell> partitioned, unsigned tree_bytes) {
  using Query = decltype(load_element(input.queries, 0));
  constexpr int kWarpCount = kSearchThreads / kWarpSize;
  struct Run {
    unsigned offset;
    int size;
  };
  __shared__ Run runs[kSearchThreads];
  __shared__ int first_chunks[kSearchThreads];
  if (!path_selector.wait_if_partitioned_path()) return;
  const auto [window, first_tile, tile_stride] = assign_window(sample_counts);
  if (tile_stride == 0) return;
  const std::size_t window_size = ceil_div(input.table_size, std::size_t{kSearchWindowCount});
  const auto tree = input.build_tree(select_min(window * window_size, input.table_size - window_size), window_size,
                                     get_dynamic_shared_memory<char>(), tree_bytes);

  for (unsigned batch_tile = first_tile; batch_tile < partitioned.tile_count;
       batch_tile += kSearchThreads * tile_stride) {
    Run run{};
    if (const unsigned tile = batch_tile + threadIdx.x * tile_stride; tile < partitioned.tile_count) {
      const std::uint16_t run_offset = partitioned.get_run_offset(window, tile);
      run = {tile * PartitionedTiles<Cell>::kTileItems + run_offset,
             partitioned.get_run_offset(window + 1, tile) - run_offset};
    }
    const auto chunk_scan = block_exclusive_sum<kWarpCount>(static_cast<unsigned>(ceil_div(run.size, kWarpSize)));
    runs[threadIdx.x] = run;
    first_chunks[threadIdx.x] = static_cast<int>(chunk_scan.exclusive_prefix.value);
    __syncthreads();

    const auto chunk_count = static_cast<int>(chunk_scan.aggregate);
    const int end_chunk = chunk_count * (get_warp_index() + 1) / kWarpCount;
    for (int first_chunk = chunk_count * get_warp_index() / kWarpCount; first_chunk < end_chunk;
         first_chunk += kWarpSize) {
      const int chunk = first_chunk + get_lane_index();
      const int run_index =
          find_partition_point(1, kSearchThreads, [&](int i) { return first_chunks[i] <= chunk; }) - 1;
      const int offset_in_run = (chunk - first_chunks[run_index]) * kWarpSize;
      search_chunks<Query, get_searches_per_thread(sizeof(load_element(input.table, 0)) + sizeof(Query))>(
          tree, partitioned.cells, runs[run_index].offset + static_cast<unsigned>(offset_in_run),
          runs[run_index].size - offset_in_run, select_min(end_chunk - first_chunk, kWarpSize));
    }
  }
}

}  // namespace prim::detail
