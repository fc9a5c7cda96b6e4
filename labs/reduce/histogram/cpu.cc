#include <algorithm>
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  std::fill_n(counts, bin_count, 0);
  for (std::size_t i = 0; i < n; ++i) ++counts[in[i]];
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
