#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/search.cuh"

namespace problems {
namespace {

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  prim::lower_bound(table, queries, out, table_size, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
