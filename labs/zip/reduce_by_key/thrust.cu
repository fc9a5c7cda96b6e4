#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  const auto output_ends = thrust::reduce_by_key(thrust::device, keys, keys + n, values, out_keys, out_values);
  *thrust::device_pointer_cast(count) = static_cast<std::size_t>(output_ends.first - out_keys);
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
