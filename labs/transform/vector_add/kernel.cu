// One thread per element. Consecutive threads access consecutive elements, so all accesses are coalesced.
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/common/grid.cuh"

namespace problems {
namespace {

__global__ void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  add_vectors<<<get_block_count(n), kThreadsPerBlock>>>(a, b, out, n);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
