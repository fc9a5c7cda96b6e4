#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/expanded_keys.cuh"

namespace problems {
namespace {

void solve(const float* in, const int* offsets, float* out, std::size_t n, std::size_t segment_count) {
  sum_by_expanded_keys(in, offsets, out, n, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
