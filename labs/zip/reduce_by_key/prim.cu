#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/device/reduce_by_key.cuh"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  prim::reduce_by_key(keys, values, out_keys, out_values, count, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
