#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/segmented_sort.cuh"

namespace problems {
namespace {

void solve(unsigned* keys, const int* offsets, std::size_t n, std::size_t segment_count) {
  prim::segmented_sort_keys(keys, offsets, n, segment_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
