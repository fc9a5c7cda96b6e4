// Cache blocking for random lookups in a large array, which is divided into windows. Each tile of the lookups is
// partitioned by window. A primitive then replaces the lookups with their results, one window at a time, and
// restore_order_kernel permutes the results back into the original order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/block/partition.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/scratch.cuh"
#include "lib/device/path_selection.cuh"

namespace prim::detail {

// A sequence after each of its tiles has been partitioned by window. A run is one tile's cells for one window.
template <class Cell>
struct PartitionedTiles {
  static constexpr int kTileItems = GatherShape<Cell, 1>::kTileItems;
  static constexpr std::size_t kTileBytes = kTileItems * sizeof(Cell);

  Cell* cells;
  std::uint16_t* ranks;        // The offset of each original element within its partitioned tile.
  std::uint16_t* run_offsets;  // The offset of each run within its tile, in window-major order.
  unsigned tile_count;
  unsigned window_count;

  // For `window` == window_count, the offset is the size of the tile.
  [[nodiscard]] __device__ std::uint16_t& get_run_offset(unsigned window, unsigned tile) const {
    return run_offsets[window * tile_count + tile];
  }
};

// The offsets of the arrays of a PartitionedTiles in scratch.
template <class Cell>
class PartitionedTilesLayout {
 public:
  PartitionedTilesLayout() = default;

  // Appends the arrays for `n` cells to `layout`. `window_count` must be less than the block size of GatherShape.
  PartitionedTilesLayout(ScratchLayout& layout, std::size_t n, std::size_t window_count)
      : tile_count_(Shape::get_tile_count(n)),
        window_count_(window_count),
        cells_offset_(layout.add_array<Cell>(n)),
        ranks_offset_(layout.add_array<std::uint16_t>(n)),
        run_offsets_offset_(layout.add_array<std::uint16_t>((window_count + 1) * tile_count_)) {}

  [[nodiscard]] std::size_t ranks_offset() const { return ranks_offset_; }

  [[nodiscard]] PartitionedTiles<Cell> get_tiles(const Scratch& scratch) const {
    return {scratch.get_pointer<Cell>(cells_offset_), scratch.get_pointer<std::uint16_t>(ranks_offset_),
            scratch.get_pointer<std::uint16_t>(run_offsets_offset_), static_cast<unsigned>(tile_count_),
            static_cast<unsigned>(window_count_)};
  }

  // Returns the configuration of restore_order_kernel, or of a kernel that calls partition_tile in a grid-stride loop.
  [[nodiscard]] LaunchConfig make_launch_config(const DeviceProperties& device, cudaStream_t stream) const {
    return {compute_grid_stride_blocks<Shape>(tile_count_, kGatherTilesPerBlock, device), Shape::kBlockThreads, stream,
            LaunchMode::kProgrammaticDependent, PartitionedTiles<Cell>::kTileBytes};
  }

 private:
  using Shape = GatherShape<Cell, 1>;

  std::size_t tile_count_ = 0, window_count_ = 0, cells_offset_ = 0, ranks_offset_ = 0, run_offsets_offset_ = 0;
};

// Partitions the `cells` of `tile` in dynamic shared memory, and writes them to tile `tile_index` of `partitioned`. All
// threads of the block must call it.
//
// get_window(row, item, zero) returns the window of a cell, and is called twice for each. It should add `zero` to an
// operand: the second call passes an opaque zero, so the compiler recomputes the window and does not spill it.
template <int BlockThreads, class Tile, class Cells, class Cell, class GetWindow>
__device__ void partition_tile(BlockPartition<BlockThreads>& partition, const Tile& tile, unsigned tile_index,
                               const Cells& cells, const PartitionedTiles<Cell>& partitioned, GetWindow get_window) {
  const PointerView<Cell> staged_cells{get_dynamic_shared_memory<Cell>()};
  partition.clear();
  __syncthreads();
  tile.for_each_item([&](int row, int item) { partition.count_item(get_window(row, item, 0U)); });
  const auto layout = partition.compute_layout();
  if (threadIdx.x <= partitioned.window_count) {
    partitioned.get_run_offset(threadIdx.x, tile_index) = static_cast<std::uint16_t>(layout.offsets[0]);
  }

#pragma unroll
  for (int row = 0; row < Tile::kRowsPerThread; ++row) {
    tile.store_row(PointerView{partitioned.ranks}, row, make_pack<std::uint16_t, Tile::kVectorWidth>([&](int item) {
                     if (!tile.is_valid(row, item)) return 0U;
                     const unsigned rank = partition.allocate_rank(get_window(row, item, get_opaque_zero()));
                     staged_cells.data[rank] = cells[row][item];
                     return rank;
                   }));
  }
  __syncthreads();
  tile.store(PointerView{partitioned.cells}, tile.rebase_to_zero().template load<Cell>(staged_cells));
}

// Writes the cells of each tile of `partitioned` to `out` as values of T, in their original order.
template <class Shape, class T, View Out, class Cell>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    restore_order_kernel(PathSelector path_selector, Out out, Extent extent, PartitionedTiles<Cell> partitioned) {
  if (!path_selector.wait_if_partitioned_path()) return;
  const PointerView<Cell> staged_cells{get_dynamic_shared_memory<Cell>()};
  for (unsigned tile_index = blockIdx.x; tile_index < partitioned.tile_count; tile_index += gridDim.x) {
    visit_vectorized_or_scalar_tile<Shape>(tile_index, extent, [&]<class Tile>(const Tile& tile) {
      const auto cells = tile.template load<Cell>(PointerView{partitioned.cells});
      const auto ranks = tile.template load<std::uint16_t>(PointerView{partitioned.ranks});
      __syncthreads();  // All threads have finished reading the previous tile.
      tile.rebase_to_zero().store(staged_cells, cells);
      __syncthreads();
#pragma unroll
      for (int row = 0; row < Tile::kRowsPerThread; ++row) {
        tile.store_row(out, row, make_pack<T, Tile::kVectorWidth>([&](int item) {
                         return bit_cast_padded<T>(staged_cells.data[ranks[row][item]]);
                       }));
      }
    });
  }
}

}  // namespace prim::detail
