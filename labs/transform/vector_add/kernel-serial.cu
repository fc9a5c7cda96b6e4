// The CPU loop, unchanged, in one GPU thread.
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

__global__ void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
}

void solve(const float* a, const float* b, float* out, std::size_t n) { add_vectors<<<1, 1>>>(a, b, out, n); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
