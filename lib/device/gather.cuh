// Device-wide gather. A random read from DRAM fetches at least a 32-byte sector for one element. For a large map
// without locality, the partitioned path therefore runs three kernels:
//
//   partition_map_kernel  partitions each tile of the map by the window of the input that each index refers to
//   fetch_values_kernel   replaces all indices with values, one window at a time, so that the reads hit in L2
//   restore_order_kernel  permutes the values of each tile back into the order of the map
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lib/core/device_properties.h"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/partitioned_tiles.cuh"
#include "lib/device/path_selection.cuh"
#include "lib/device/strided_gather.cuh"

namespace prim {
namespace detail {

// A storage type that holds an Index before fetch_values_kernel runs, and the element at that index afterwards.
template <class T, class Index>
using GatherCell = std::conditional_t<(sizeof(T) > 4 || sizeof(Index) > 4), std::uint64_t, std::uint32_t>;

// Partitions each tile of `map` into windows of 2^window_bits indices, and writes the result to `partitioned_map`. The
// last window also contains all larger indices.
template <class Shape, View Map, class Cell>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    partition_map_kernel(PathSelector path_selector, Map map, Extent extent, int window_bits,
                         PartitionedTiles<Cell> partitioned_map) {
  if (!path_selector.wait_if_partitioned_path()) return;
  __shared__ BlockPartition<Shape::kBlockThreads> partition;
  for (unsigned tile_index = blockIdx.x; tile_index < partitioned_map.tile_count; tile_index += gridDim.x) {
    visit_vectorized_or_scalar_tile<Shape>(tile_index, extent, [&](const auto& tile) {
      const auto indices = tile.template load<Cell>(map);
      partition_tile(partition, tile, tile_index, indices, partitioned_map, [&](int row, int item, unsigned zero) {
        return static_cast<unsigned>(select_min(indices[row][item] >> (static_cast<unsigned>(window_bits) + zero),
                                                Cell{partitioned_map.window_count - 1}));
      });
    });
  }
}

// Replaces each index in run `run_index` of `partitioned_map` with that element of `in`. All 32 lanes must call it.
template <class T, class Index, View In, class Cell>
__device__ void fetch_run(const In& in, const PartitionedTiles<Cell>& partitioned_map, unsigned run_index) {
  Cell* const cells =
      partitioned_map.cells + std::size_t{run_index % partitioned_map.tile_count} * PartitionedTiles<Cell>::kTileItems;
  const int end_offset = partitioned_map.run_offsets[run_index + partitioned_map.tile_count];
  for (int offset = partitioned_map.run_offsets[run_index] + get_lane_index(); offset < end_offset;
       offset += kFetchLoadsInFlight * kWarpSize) {
    const auto is_valid = [&](int i) { return offset + i * kWarpSize < end_offset; };
    const auto indices =
        make_pack<Index, kFetchLoadsInFlight>([&](int i) { return is_valid(i) ? cells[offset + i * kWarpSize] : 0; });
    const auto values = make_pack<T, kFetchLoadsInFlight>([&](int i) {
      return is_valid(i) ? static_cast<T>(load_element(in, static_cast<std::size_t>(indices[i]))) : T{};
    });
#pragma unroll
    for (int i = 0; i < kFetchLoadsInFlight; ++i) {
      if (is_valid(i)) cells[offset + i * kWarpSize] = bit_cast_padded<Cell>(values[i]);
    }
  }
}

// Each block fetches kFetchRunsPerBlock consecutive runs. Blocks are scheduled in index order, so the resident blocks
// read only one or two windows. With a grid-stride loop, they would diverge across many windows.
template <class T, class Index, View In, class Cell>
__global__ void __launch_bounds__(kFetchThreads, clamp_blocks_per_sm(kFetchThreads, 2))
    fetch_values_kernel(PathSelector path_selector, In in, PartitionedTiles<Cell> partitioned_map) {
  if (!path_selector.wait_if_partitioned_path()) return;
  const unsigned first_run = blockIdx.x * kFetchRunsPerBlock;
  const unsigned end_run =
      select_min(first_run + kFetchRunsPerBlock, partitioned_map.window_count * partitioned_map.tile_count);
  for (unsigned run_index = first_run + threadIdx.x / kWarpSize; run_index < end_run;
       run_index += kFetchThreads / kWarpSize) {
    fetch_run<T, Index>(in, partitioned_map, run_index);
  }
}

// The windows and the scratch layout of the partitioned path for `n` entries on `device`. layout.total_bytes is 0 if
// that path is never selected.
template <class T, class Index>
struct GatherPlan {
  using Cell = GatherCell<T, Index>;

  GatherPlan(std::size_t n, const DeviceProperties& device)
      : max_working_set_bytes(get_gather_working_set_limit(sizeof(Cell), device)) {
    if (!kSupportsPartitionedPath<T, Index> || n < kMinPartitionedSize || n > kMaxPartitionedSize ||
        n * sizeof(T) <= max_working_set_bytes || device.block_shared_bytes <= PartitionedTiles<Cell>::kTileBytes) {
      return;
    }
    window_bits = compute_gather_window_bits(n, sizeof(T), device);
    const std::size_t window_count = ceil_div(n, std::size_t{1} << window_bits);
    if (window_count >= GatherShape<Cell, 1>::kBlockThreads) return;
    page_counts_offset = layout.add_array<unsigned>(kSampledRangeCount);
    row_pitch_keys_offset = layout.add_array<RowPitchKey>(kSampledRangeCount);
    tiles_layout = {layout, n, window_count};
  }

  std::size_t max_working_set_bytes;
  int window_bits = 0;
  ScratchLayout layout;
  std::size_t page_counts_offset = 0, row_pitch_keys_offset = 0;
  PartitionedTilesLayout<Cell> tiles_layout;
};

// Enqueues all paths that `device` and the available scratch allow for a gather of `n` elements.
template <View In, View Map, View Out>
void dispatch_gather(In in, Map map, Out out, std::size_t n, const Execution& execution,
                     const DeviceProperties& device = query_current_device()) {
  using T = StoredType<Out, typename In::value_type>;
  using Index = IndexType<Map>;
  if constexpr (kSupportsPartitionedPath<T, Index>) {
    using Plan = GatherPlan<T, Index>;
    using Cell = typename Plan::Cell;
    using MapShape = GatherShape<Cell, select_min(Map::kAccessWidth, kPackWidth<Cell>)>;
    using OutputShape = GatherShape<Cell, select_min(Out::kAccessWidth, kPackWidth<Cell>)>;
    const Plan plan(n, device);
    if (const auto scratch =
            plan.layout.total_bytes > 0 ? try_allocate_scratch(plan.layout.total_bytes, execution) : nullptr) {
      const PathSelector path_selector = enqueue_sampling_and_direct_path<T>(
          map, permuted(in, map), out, n, plan.max_working_set_bytes,
          scratch->template get_pointer<unsigned>(plan.page_counts_offset),
          scratch->template get_pointer<RowPitchKey>(plan.row_pitch_keys_offset), {}, device, execution.stream);
      launch_kernel(strided_gather_kernel<T, Index, Cell, In, Map, Out>,
                    {kStridedGatherBlocksPerSm<Cell> * device.sm_count, kStridedGatherThreads, execution.stream,
                     LaunchMode::kProgrammaticDependent},
                    path_selector, in, map, out, static_cast<unsigned>(n));
      const PartitionedTiles<Cell> partitioned_map = plan.tiles_layout.get_tiles(*scratch);
      const LaunchConfig tile_grid = plan.tiles_layout.make_launch_config(device, execution.stream);
      launch_kernel(partition_map_kernel<MapShape, Map, Cell>, tile_grid, path_selector, map,
                    make_extent<MapShape>(n, map), plan.window_bits, partitioned_map);
      launch_kernel(fetch_values_kernel<T, Index, In, Cell>,
                    {ceil_div<std::size_t>(std::size_t{partitioned_map.window_count} * partitioned_map.tile_count,
                                           kFetchRunsPerBlock),
                     kFetchThreads, execution.stream, LaunchMode::kProgrammaticDependent},
                    path_selector, in, partitioned_map);
      return launch_kernel(restore_order_kernel<OutputShape, T, Out, Cell>, tile_grid, path_selector, out,
                           make_extent<OutputShape>(n, out), partitioned_map);
    }
  }
  dispatch_copy(permuted(in, map), out, n, execution);
}

}  // namespace detail

// Returns the scratch size in bytes that the partitioned path needs to gather `n` elements on the current device. T is
// the output's element type, and Index is the map's.
template <class T, class Index = unsigned>
std::size_t gather_scratch_bytes(std::size_t n) {
  return detail::GatherPlan<T, Index>(n, detail::query_current_device()).layout.total_bytes;
}

// Computes out[i] = in[map[i]] for i < `n`, asynchronously on the stream of `execution`. `map` may repeat an index.
template <Sequence In, Sequence Map, Sequence Out>
void gather(In&& in, Map&& map, Out&& out, std::size_t n, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<In, Out>() && check_map_type<Map>()) {
    dispatch_gather(make_view(in), make_checked_view(map, n), make_checked_view(out, n), n, execution);
  }
}

}  // namespace prim
