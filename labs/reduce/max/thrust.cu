#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cstddef>
#include <cuda/functional>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t n, float init) {
  *thrust::device_pointer_cast(out) = thrust::reduce(thrust::device, in, in + n, init, cuda::maximum<>{});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
