// cub::DeviceSelect::Unique.
#include <cub/device/device_select.cuh>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* in, unsigned* out, std::size_t* count, std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceSelect::Unique(scratch, scratch_bytes, in, out, count, static_cast<int>(n));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
