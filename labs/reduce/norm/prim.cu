#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/reduce/norm/functors.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n) {
  prim::reduce(prim::transformed(in, Square{}), prim::transformed_output(out, SquareRoot{}), n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
