#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* out_a, float* out_b, std::size_t n, float init_a, float init_b) {
  double sum_a = init_a;
  double sum_b = init_b;
  for (std::size_t i = 0; i < n; ++i) {
    out_a[i] = static_cast<float>(sum_a);
    out_b[i] = static_cast<float>(sum_b);
    sum_a += a[i];
    sum_b += b[i];
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
