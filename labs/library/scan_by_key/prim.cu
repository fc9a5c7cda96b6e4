// One call of the library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, float* out, std::size_t n) {
  prim::inclusive_scan_by_key(keys, values, out, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
