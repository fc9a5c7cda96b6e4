#include <algorithm>
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    out[i] = static_cast<unsigned>(std::lower_bound(table, table + table_size, queries[i]) - table);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
