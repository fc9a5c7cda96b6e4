// One thread per query. Each step of a binary search is a gather whose index depends on the previous step.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/binary_search.cuh"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void search_table(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size,
                             std::size_t n) {
  const std::size_t i = get_global_index();
  if (i >= n) return;
  const unsigned query = queries[i];
  out[i] = static_cast<unsigned>(find_partition_point(table_size, [=](std::size_t j) { return table[j] < query; }));
}

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  search_table<<<get_block_count(n), kThreadsPerBlock>>>(table, queries, out, table_size, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
