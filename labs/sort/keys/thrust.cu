#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(unsigned* keys, std::size_t n) { thrust::sort(thrust::device, keys, keys + n); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
