#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = a[i] + b[i];
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
