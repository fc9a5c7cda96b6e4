// cub::DeviceScan::InclusiveSumByKey.
#include <cub/device/device_scan.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, float* out, std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, scratch_bytes, keys, values, out, static_cast<int>(n));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
