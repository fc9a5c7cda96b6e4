#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/matmul/functor.h"

namespace problems {
namespace {

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  for (std::size_t row = 0; row < m; ++row) {
    for (std::size_t column = 0; column < n; ++column)
      c[row * n + column] = compute_dot_product(a, b, n, k, row, column);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
