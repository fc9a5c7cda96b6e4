#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/matmul/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  prim::transform(prim::counting(), c, m * n, ProductElement{a, b, n, k});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
