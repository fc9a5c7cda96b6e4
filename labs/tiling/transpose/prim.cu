#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/tiling/transpose/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const TransposeIndex transpose_index{static_cast<unsigned>(row_count), static_cast<unsigned>(column_count)};
  prim::gather(in, prim::transformed(prim::counting(0U), transpose_index), out, row_count * column_count);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
