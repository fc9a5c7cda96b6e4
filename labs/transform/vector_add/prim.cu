#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  prim::transform(prim::zip(a, b), out, n, prim::Plus{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
