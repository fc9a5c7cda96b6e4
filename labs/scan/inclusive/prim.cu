#include <cstddef>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t n) {
  prim::inclusive_scan(in, out, n);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
