#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/transform/pivot_invert/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  prim::transform(prim::zip(prim::counting(), h), h, n, PivotInvert{pos, value});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
