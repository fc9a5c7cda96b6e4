#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  for (std::size_t segment = 0; segment < segment_count; ++segment) {
    bench::Accumulator<float> sum = 0;
    for (int i = offsets[segment]; i < offsets[segment + 1]; ++i) sum += in[i];
    out[segment] = static_cast<float>(sum);
  }
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
