#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/sort/records/point.h"
#include "lib/device/comparison_sort.cuh"

namespace problems {
namespace {

void solve(Point* records, std::size_t n) { prim::sort_keys(records, n, IsCloser{}); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
