#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  thrust::lower_bound(thrust::device, table, table + table_size, queries, queries + n, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
