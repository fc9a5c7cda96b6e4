// A comparison sort of the same keys. The comparator is opaque, so the library cannot use the keys' bits.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/comparison_sort.cuh"

namespace problems {
namespace {

void solve(unsigned* keys, std::size_t n) {
  prim::sort_keys(keys, n, [] __device__(unsigned a, unsigned b) -> bool { return a < b; });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
