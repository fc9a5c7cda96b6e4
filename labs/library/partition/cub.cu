// cub::DevicePartition::If.
#include <cub/device/device_partition.cuh>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/scan/compact/functor.h"

namespace problems {
namespace {

void solve(const float* in, float* out, std::size_t* count, std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DevicePartition::If(scratch, scratch_bytes, in, out, count, static_cast<int>(n), IsPositive{});
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
