// The direct path of a search. Each block caches the top levels of the binary search in shared memory, and performs the
// remaining steps in global memory.
#pragma once

#include <bit>
#include <cstddef>

#include "lib/block/search_tree.cuh"
#include "lib/device/path_selection.cuh"
#include "lib/device/search/tuning.cuh"

namespace prim::detail {

// The arguments of lower_bound or upper_bound. is_before(key, query) returns whether `key` precedes the query's bound.
template <View Table, View Queries, class IsBefore>
struct SearchInput {
  using TableView = Table;
  using QueryView = Queries;

  Table table;
  Queries queries;
  std::size_t table_size;
  std::size_t query_count;
  IsBefore is_before;

  // Builds the SearchTree of `size` keys from index `begin` in the `node_bytes` of shared memory at `nodes`.
  __device__ auto build_tree(std::size_t begin, std::size_t size, void* nodes, unsigned node_bytes) const {
    using Key = decltype(load_element(table, 0));
    return SearchTree<Key, Table, IsBefore>(table, begin, size, is_before, static_cast<Key*>(nodes),
                                            node_bytes / unsigned{sizeof(Key)});
  }
};

// An upper bound of the size of an element whose type in host code is T.
template <class T>
inline constexpr std::size_t kMaxElementBytes = kIsOpaque<T> ? 64 : sizeof(T);

// Returns the shared memory in bytes for a tree of at most `max_nodes` > 0 of `key_count` keys of `Table` on `device`.
template <View Table>
unsigned compute_tree_bytes(std::size_t key_count, std::size_t max_nodes, const DeviceProperties& device) {
  constexpr std::size_t kKeyBytes = kMaxElementBytes<typename Table::value_type>;
  return static_cast<unsigned>(
      std::bit_floor(select_min(std::bit_ceil(key_count), max_nodes, get_max_tree_bytes(device) / kKeyBytes)) *
      kKeyBytes);
}

// Writes the bound of each query to `out`, unless `path_selector` has a sample that rejects the direct path.
template <class Input, View Out>
__global__ void __launch_bounds__(kSearchThreads) direct_search_kernel(PathSelector path_selector, Input input, Out out,
                                                                       unsigned tree_bytes, unsigned sequential_bytes) {
  using Query = decltype(load_element(input.queries, 0));
  constexpr int kCount = get_searches_per_thread(sizeof(load_element(input.table, 0)) + sizeof(Query));
  if (path_selector.page_counts != nullptr) {
    wait_for_prerequisite_grid();
    if (path_selector.is_direct_path_rejected()) return;
  }
  const auto tree = input.build_tree(0, input.table_size, get_dynamic_shared_memory<char>(), tree_bytes);
  const unsigned thread_count = gridDim.x * blockDim.x;
  for (std::size_t first_index = blockIdx.x * blockDim.x + threadIdx.x; first_index < input.query_count;
       first_index += std::size_t{kCount} * thread_count) {
    const auto remaining_count =
        static_cast<unsigned>(select_min(input.query_count - first_index, std::size_t{kCount} * thread_count));
    const auto get_offset = [&](int i) { return static_cast<unsigned>(i) * thread_count; };
    const auto is_valid = make_pack<bool, kCount>([&](int i) { return i == 0 || get_offset(i) < remaining_count; });
    // A search without a query repeats the thread's first query, so the comparator never receives padding.
    const auto queries = make_pack<Query, kCount>(
        [&](int i) { return load_element(input.queries, first_index + (is_valid[i] ? get_offset(i) : 0)); });
    const auto bounds = tree.find_bounds(queries, is_valid, sequential_bytes);
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      if (is_valid[i]) store_element(out, first_index + get_offset(i), bounds[i]);
    }
  }
}

// Enqueues direct_search_kernel. Few queries are spread over all SMs, because each SM has a limited rate of cache
// misses.
template <class Input, View Out>
void launch_direct_search(const PathSelector& path_selector, const Input& input, Out out,
                          const DeviceProperties& device, cudaStream_t stream) {
  const std::size_t block_count = select_min(ceil_div(input.query_count, kMinSearchThreads), device.sm_count);
  const std::size_t block_queries = ceil_div(input.query_count, block_count);
  const std::size_t block_threads = select_min(round_up(block_queries, kMinSearchThreads), std::size_t{kSearchThreads});
  const unsigned tree_bytes = compute_tree_bytes<typename Input::TableView>(
      input.table_size, select_max(block_queries / kQueriesPerTreeNode, kMinSearchTreeNodes), device);
  const unsigned sequential_bytes =
      get_sequential_search_bytes(input.query_count, input.table_size, sizeof(typename Input::TableView::value_type));
  const LaunchMode mode =
      path_selector.page_counts != nullptr ? LaunchMode::kProgrammaticDependent : LaunchMode::kDefault;
  launch_kernel(direct_search_kernel<Input, Out>,
                {block_count, static_cast<int>(block_threads), stream, mode, tree_bytes, get_max_tree_bytes(device)},
                path_selector, input, out, tree_bytes, sequential_bytes);
}

}  // namespace prim::detail
