#include <cub/device/device_reduce.cuh>

#include <cstddef>
#include <cuda/std/functional>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  bench::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, out_keys, values, out_values, count,
                                          cuda::std::plus<>{}, static_cast<int>(n));
  });
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
