#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/histogram.cuh"

namespace problems {
namespace {

void solve(const int* in, unsigned* counts, std::size_t n, std::size_t bin_count) {
  prim::histogram(in, counts, n, bin_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
