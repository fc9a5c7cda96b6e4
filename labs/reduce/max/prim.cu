#include <cstddef>
#include <cuda/functional>

#include "bench/harness/variant.h"
#include "lib/prim.cuh"

namespace problems {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t n, T init) {
  prim::reduce(in, out, n, init, cuda::maximum<>{});
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
