// One call of primlab's library.
#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"
#include "loop.h"

void solve(const float* x, const float* y, float* out, std::size_t n) {
  prim::transform(prim::zip(x, y), out, n, LoopBody{});
}

PRIMLAB_VARIANT(solve);
