#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* a, const int* b, int* out, std::size_t n) {
  int sum = 0;
  for (std::size_t i = 0; i < n; ++i) {
    out[i] = sum;
    sum += a[i] * b[i];
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
