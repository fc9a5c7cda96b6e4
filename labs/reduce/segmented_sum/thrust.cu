// Thrust has no segmented reduction, so each thread reduces one segment sequentially.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

struct SumSegment {
  const float* in;

  __host__ __device__ float operator()(int begin, int end) const {
    return static_cast<float>(thrust::reduce(thrust::seq, in + begin, in + end, bench::Accumulator<float>{0}));
  }
};

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  thrust::transform(thrust::device, offsets, offsets + segment_count, offsets + 1, out, SumSegment{in});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
