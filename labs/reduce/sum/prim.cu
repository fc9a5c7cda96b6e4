#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/reduce/sum/sum_type.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class T>
void solve(const T* in, Sum<T>* out, std::size_t n, Sum<T> init) {
  prim::reduce(in, out, n, init);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
