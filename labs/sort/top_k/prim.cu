#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/top_k.cuh"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n, std::size_t k) { prim::top_k(in, out, n, k); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
