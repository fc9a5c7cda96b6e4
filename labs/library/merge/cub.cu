// cub::DeviceMerge::MergeKeys.
#include <cub/device/device_merge.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* a, const unsigned* b, unsigned* out, std::size_t a_size, std::size_t b_size) {
  bench::with_scratch([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceMerge::MergeKeys(scratch, scratch_bytes, a, static_cast<int>(a_size), b, static_cast<int>(b_size),
                                       out);
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
