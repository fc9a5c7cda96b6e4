// The tuning policies of lower_bound and upper_bound, measured on an H100.
#pragma once

#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/core/device_properties.h"

namespace prim::detail {

// Returns the number of searches that a thread interleaves, if a key and a query have `operand_bytes` together.
__host__ __device__ constexpr int get_searches_per_thread(std::size_t operand_bytes) {
  return operand_bytes <= 16 ? 4 : 2;
}

// For larger operands, a tree has few levels and many bank conflicts, and a plain binary search is faster.
inline constexpr std::size_t kMaxTreeOperandBytes = 32;
inline constexpr int kPlainSearchThreads = 256;

// An SM runs one block with one large tree. The rest of its on-chip memory is L1 cache, for the steps below the tree.
inline constexpr int kSearchThreads = 1024;
inline constexpr std::size_t kMaxSearchTreeBytes = 128 << 10;
// An upper bound of the static shared memory of each kernel, for keys of 64 bytes.
inline constexpr std::size_t kMaxSearchStaticSharedBytes = 24 << 10;

inline std::size_t get_max_tree_bytes(const DeviceProperties& device) {
  return select_min(kMaxSearchTreeBytes, device.block_shared_bytes - kMaxSearchStaticSharedBytes);
}

// A small block loads this many nodes with one round of loads.
inline constexpr std::size_t kMinSearchThreads = 128;
inline constexpr std::size_t kMinSearchTreeNodes = 512;

// Loading a node costs about as much as one query's step in global memory, and each level doubles the nodes.
inline constexpr std::size_t kQueriesPerTreeNode = 2;

// The last steps of a search reuse a few cache lines. They are not interleaved, because the caches could not hold the
// lines of that many searches.
inline constexpr unsigned kSequentialSearchBytes = 1024;

// Returns the `sequential_bytes` of SearchTree::find_bounds for the direct path. If the queries are dense in the table,
// sorted queries share their cache lines, so nearly all steps are interleaved.
inline unsigned get_sequential_search_bytes(std::size_t query_count, std::size_t table_size, std::size_t key_bytes) {
  constexpr std::size_t kMaxDenseBytesPerQuery = 48;
  return table_size / query_count * key_bytes <= kMaxDenseBytesPerQuery ? 64 : kSequentialSearchBytes;
}

inline constexpr unsigned kSearchWindowCount = 256;
inline constexpr std::size_t kWindowQueriesPerBlock = 64 << 10;
inline constexpr std::size_t kMinWindowBlocks = 128;

// Returns the average number of distinct windows among 32 consecutive queries up to which the direct path is selected.
// Uniform queries have 30. Skewed queries are partitioned only if they are many, and the direct path would miss in L2.
inline unsigned get_max_direct_windows(std::size_t query_count, std::size_t table_bytes,
                                       const DeviceProperties& device) {
  return query_count >= (1 << 24) && table_bytes > device.l2_bytes ? 8 : 20;
}

// The minimum sizes at which the partitioned path can be faster than the direct path. Tests substitute smaller values.
struct PartitionedSearchThresholds {
  std::size_t query_count = 1 << 21;
  std::size_t table_bytes = 8 * kMaxSearchTreeBytes;
};

}  // namespace prim::detail
