#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class T>
void solve(const T* in, const unsigned* map, T* out, std::size_t n) {
  prim::gather(in, map, out, n);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
