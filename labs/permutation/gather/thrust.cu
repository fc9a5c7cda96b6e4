#include <thrust/execution_policy.h>
#include <thrust/gather.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  thrust::gather(thrust::device, map, map + n, in, out);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
