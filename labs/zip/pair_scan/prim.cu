#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/zip/pair_scan/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out_a, float* out_b, std::size_t n, float init_a, float init_b) {
  prim::exclusive_scan(prim::zip(a, b), prim::zip(out_a, out_b), n, {init_a, init_b}, AddColumns<float>{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
