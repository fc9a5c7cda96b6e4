// CUB has no such call, so the peer is Thrust without its wait for the GPU.
#include <thrust/execution_policy.h>
#include <thrust/gather.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

template <class T>
void solve(const T* in, const unsigned* map, T* out, std::size_t n) {
  thrust::gather(thrust::cuda::par_nosync, map, map + n, in, out);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
