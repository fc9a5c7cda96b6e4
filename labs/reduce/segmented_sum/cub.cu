#include <cub/device/device_segmented_reduce.cuh>

#include <cstddef>
#include <cstdint>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, static_cast<std::int64_t>(segment_count), offsets,
                                           offsets + 1);
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
