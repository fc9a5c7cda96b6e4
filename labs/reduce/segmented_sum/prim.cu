#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/segmented_reduce.cuh"

namespace problems {
namespace {

void solve(const float* in, const int* offsets, float* out, std::size_t n, std::size_t segment_count) {
  prim::segmented_reduce(in, offsets, out, n, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
