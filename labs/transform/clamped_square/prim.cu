#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/transform/clamped_square/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  prim::transform(prim::zip(a, b), out, n, ClampedSquare{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
