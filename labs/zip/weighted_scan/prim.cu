#include <cstddef>
#include <cuda/std/functional>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const int* a, const int* b, int* out, std::size_t n) {
  prim::exclusive_scan(prim::transformed(prim::zip(a, b), cuda::std::multiplies<>{}), out, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
