#include <algorithm>
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(unsigned* keys, const int* offsets, std::size_t /*n*/, std::size_t segment_count) {
  for (std::size_t segment = 0; segment < segment_count; ++segment) {
    std::sort(keys + offsets[segment], keys + offsets[segment + 1]);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
