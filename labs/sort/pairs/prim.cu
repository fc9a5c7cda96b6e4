#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class Key>
void solve(Key* keys, unsigned* values, std::size_t n) {
  prim::sort_pairs(keys, values, n);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
