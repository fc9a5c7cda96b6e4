#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const double* h, const double* a, double* y, std::size_t m, std::size_t pos) {
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < m; ++j) y[i * m + j] = h[i] * a[pos * m + j];
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
