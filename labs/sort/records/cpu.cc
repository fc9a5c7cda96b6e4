#include <algorithm>
#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/sort/records/point.h"

namespace problems {
namespace {

void solve(Point* records, std::size_t n) { std::sort(records, records + n, IsCloser{}); }

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
