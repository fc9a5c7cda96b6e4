#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class Key>
void solve(Key* keys, std::size_t n) {
  prim::sort_keys(keys, n);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
