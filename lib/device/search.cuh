// Device-wide binary search: lower_bound and upper_bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "lib/core/binary_search.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/search/direct_search.cuh"
#include "lib/device/search/partitioned_search.cuh"

namespace prim {
namespace detail {

template <class Compare>
struct IsBeforeLowerBound {
  Compare less;

  template <class Key, class Query>
  __device__ bool operator()(const Key& key, const Query& query) const {
    return static_cast<bool>(detail::invoke_on_device(less, key, query));
  }
};

template <class Compare>
struct IsBeforeUpperBound {
  Compare less;

  template <class Key, class Query>
  __device__ bool operator()(const Key& key, const Query& query) const {
    return !detail::invoke_on_device(less, query, key);
  }
};

// Each thread performs one binary search in global memory. The query is loaded where it is compared, so a comparator
// that reads only part of a large query does not keep all of it in registers.
template <class Input, View Out>
__global__ void __launch_bounds__(kPlainSearchThreads) plain_search_kernel(Input input, Out out) {
  const std::size_t index = std::size_t{blockIdx.x} * kPlainSearchThreads + threadIdx.x;
  if (index >= input.query_count) return;
  store_element(out, index, find_partition_point(std::size_t{0}, input.table_size, [&](std::size_t key_index) {
                  return input.is_before(load_element(input.table, key_index), load_element(input.queries, index));
                }));
}

// The scratch layout of the partitioned path for `n` queries in `table_size` keys on `device`. layout.total_bytes is 0
// if that path is never selected.
template <class Key, class Query>
struct SearchPlan {
  // A cell holds a query before search_windows_kernel runs, and its bound afterwards.
  using Cell = std::conditional_t<(sizeof(Query) > 4), std::uint64_t, std::uint32_t>;
  static constexpr bool kUsesTree = sizeof(Key) + sizeof(Query) <= kMaxTreeOperandBytes;
  static constexpr bool kFitsInCell = kMaxElementBytes<Query> <= sizeof(Cell);

  SearchPlan(std::size_t table_size, std::size_t n, const DeviceProperties& device,
             const PartitionedSearchThresholds& thresholds = {}) {
    if (!kUsesTree || !kFitsInCell || n < thresholds.query_count || n > kMaxPartitionedSize ||
        table_size * sizeof(Key) < thresholds.table_bytes || table_size > std::numeric_limits<Cell>::max() ||
        device.block_shared_bytes < PartitionedTiles<Cell>::kTileBytes + kMaxSearchStaticSharedBytes) {
      return;
    }
    window_counts_offset = layout.add_array<unsigned>(kSampledRangeCount);
    sample_counts_offset = layout.add_array<unsigned>(std::size_t{kSampledRangeCount} * kSearchWindowCount);
    tiles_layout = {layout, n, kSearchWindowCount};
  }

  ScratchLayout layout;
  std::size_t window_counts_offset = 0, sample_counts_offset = 0;
  PartitionedTilesLayout<Cell> tiles_layout;
};

// Enqueues the sampling of the queries and both paths. The kernels of the unselected path return immediately.
template <class Plan, class Input, View Out>
void enqueue_both_search_paths(const Plan& plan, const Input& input, Out out, const Scratch& scratch,
                               const DeviceProperties& device) {
  using Cell = typename Plan::Cell;
  using QueryShape = GatherShape<Cell, select_min(Input::QueryView::kAccessWidth, kPackWidth<Cell>)>;
  using OutputShape = GatherShape<Cell, select_min(Out::kAccessWidth, kPackWidth<Cell>)>;
  const std::size_t n = input.query_count;
  const PathSelector path_selector{
      scratch.get_pointer<unsigned>(plan.window_counts_offset),
      kSampledRangeCount * get_max_direct_windows(n, input.table_size * Input::TableView::kStoredBytes, device),
      nullptr};
  auto* const sample_counts = scratch.get_pointer<unsigned>(plan.sample_counts_offset);
  launch_kernel(sample_queries_kernel<Input>, {kSampledRangeCount, kSearchThreads, scratch.stream()}, path_selector,
                input, sample_counts);
  launch_direct_search(path_selector, input, out, device, scratch.stream());

  const PartitionedTiles<Cell> partitioned = plan.tiles_layout.get_tiles(scratch);
  const LaunchConfig tile_grid = plan.tiles_layout.make_launch_config(device, scratch.stream());
  launch_kernel(partition_queries_kernel<QueryShape, Input, Cell>, tile_grid, path_selector, input,
                make_extent<QueryShape>(n, input.queries), partitioned);
  const std::size_t block_count = kSearchWindowCount + select_max(n / kWindowQueriesPerBlock, kMinWindowBlocks);
  const unsigned tree_bytes =
      compute_tree_bytes<typename Input::TableView>(ceil_div<std::size_t>(input.table_size, kSearchWindowCount),
                                                    ceil_div(n, block_count - kSearchWindowCount), device);
  launch_kernel(search_windows_kernel<Input, Cell>,
                {block_count, kSearchThreads, scratch.stream(), LaunchMode::kProgrammaticDependent, tree_bytes,
                 get_max_tree_bytes(device)},
                path_selector, input, sample_counts, partitioned, tree_bytes);
  launch_kernel(restore_order_kernel<OutputShape, std::size_t, Out, Cell>, tile_grid, path_selector, out,
                make_extent<OutputShape>(n, out), partitioned);
}

// Enqueues all paths that `device` and the available scratch allow for the search `input`.
template <View Table, View Queries, class IsBefore, View Out>
void dispatch_search(const SearchInput<Table, Queries, IsBefore>& input, Out out, const Execution& execution,
                     const DeviceProperties& device = query_current_device(),
                     const PartitionedSearchThresholds& thresholds = {}) {
  using Plan = SearchPlan<typename Table::value_type, typename Queries::value_type>;
  if (input.query_count == 0) return;
  // The condition is not constexpr, because the host and device passes may disagree on the size of an Opaque type.
  if (!Plan::kUsesTree || input.table_size == 0) {
    return launch_kernel(
        plain_search_kernel<SearchInput<Table, Queries, IsBefore>, Out>,
        {ceil_div<std::size_t>(input.query_count, kPlainSearchThreads), kPlainSearchThreads, execution.stream}, input,
        out);
  }
  if constexpr (Plan::kFitsInCell) {
    const Plan plan(input.table_size, input.query_count, device, thresholds);
    if (const auto scratch =
            plan.layout.total_bytes > 0 ? try_allocate_scratch(plan.layout.total_bytes, execution) : nullptr) {
      return enqueue_both_search_paths(plan, input, out, *scratch, device);
    }
  }
  launch_direct_search({}, input, out, device, execution.stream);
}

// Checks the arguments of lower_bound or upper_bound, and enqueues the search.
template <class Table, class Queries, class Out, class IsBefore>
void search_table(Table& table, Queries& queries, Out& out, std::size_t table_size, std::size_t n, IsBefore is_before,
                  const Execution& execution) {
  using Bound = StoredType<ViewType<Out>, std::size_t>;
  if constexpr (std::is_integral_v<Bound>) {
    if (table_size > static_cast<std::size_t>(std::numeric_limits<Bound>::max())) {
      throw Error(cudaErrorInvalidValue, "table_size is " + std::to_string(table_size) +
                                             ", but the maximum of the output's element type is " +
                                             std::to_string(std::numeric_limits<Bound>::max()));
    }
  }
  dispatch_search(
      SearchInput<ViewType<Table>, ViewType<Queries>, IsBefore>{
          make_checked_view(table, table_size), make_checked_view(queries, n), table_size, n, is_before},
      make_checked_view(out, n), execution);
}

}  // namespace detail

// Returns the scratch size in bytes that the partitioned path of lower_bound or upper_bound needs for `n` queries in a
// table of `table_size` keys on the current device.
template <class Key, class Query = Key>
std::size_t search_scratch_bytes(std::size_t table_size, std::size_t n) {
  return detail::SearchPlan<Key, Query>(table_size, n, detail::query_current_device()).layout.total_bytes;
}

// Sets out[i] to the number of keys of `table` for which less(key, queries[i]) is true, for i < `n`, asynchronously on
// the stream of `execution`. `table` must be sorted by `less`. `out` may be `queries`.
template <Sequence Table, Sequence Queries, Sequence Out, class Compare = Less>
void lower_bound(Table&& table, Queries&& queries, Out&& out, std::size_t table_size, std::size_t n, Compare less = {},
                 const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<decltype(counting()), Out>() &&
                check_comparator<Compare, ValueType<Table>, ValueType<Queries>>()) {
    search_table(table, queries, out, table_size, n, IsBeforeLowerBound<Compare>{less}, execution);
  }
}

// Like lower_bound, but counts the keys for which less(queries[i], key) is false.
template <Sequence Table, Sequence Queries, Sequence Out, class Compare = Less>
void upper_bound(Table&& table, Queries&& queries, Out&& out, std::size_t table_size, std::size_t n, Compare less = {},
                 const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_types<decltype(counting()), Out>() &&
                check_comparator<Compare, ValueType<Queries>, ValueType<Table>>()) {
    search_table(table, queries, out, table_size, n, IsBeforeUpperBound<Compare>{less}, execution);
  }
}

}  // namespace prim
