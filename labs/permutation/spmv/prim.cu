#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/segmented_reduce.cuh"

namespace problems {
namespace {

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t n,
           std::size_t row_count) {
  const auto multiply = [] __device__(float value, float factor) -> float { return value * factor; };
  const auto products = prim::transformed(prim::zip(values, prim::permuted(x, columns)), multiply);
  prim::segmented_reduce(products, offsets, y, n, row_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
