#include <algorithm>
#include <cstddef>
#include <functional>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n, std::size_t k) {
  std::partial_sort_copy(in, in + n, out, out + k, std::greater{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
