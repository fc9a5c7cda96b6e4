#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(unsigned* keys, unsigned* values, std::size_t n) {
  thrust::stable_sort_by_key(thrust::device, keys, keys + n, values);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
