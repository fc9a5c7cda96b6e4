#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const int* in, int* out, std::size_t n) { thrust::inclusive_scan(thrust::device, in, in + n, out); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
