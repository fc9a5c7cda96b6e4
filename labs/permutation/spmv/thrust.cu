// Thrust has no segmented reduction, so each thread reduces one row sequentially.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cstddef>

#include "bench/harness/variant.h"
#include "labs/permutation/spmv/functor.h"

namespace problems {
namespace {

struct SumRow {
  GatherProduct gather_product;

  __host__ __device__ float operator()(int begin, int end) const {
    float sum = 0;
    for (int i = begin; i < end; ++i) sum += gather_product(static_cast<std::size_t>(i));
    return sum;
  }
};

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
           std::size_t row_count) {
  thrust::transform(thrust::device, offsets, offsets + row_count, offsets + 1, y, SumRow{{columns, values, x}});
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
