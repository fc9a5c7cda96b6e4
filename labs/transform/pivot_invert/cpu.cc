#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  for (std::size_t i = 0; i < n; ++i) h[i] = i == pos ? 1 / h[i] : -h[i] / value;
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
