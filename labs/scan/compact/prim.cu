#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/scan/compact/functor.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t* count, std::size_t n) {
  prim::compact(in, out, count, n, IsPositive{});
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
