#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

void solve(Point* records, std::size_t n) { thrust::sort(thrust::device, records, records + n, IsCloser{}); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
