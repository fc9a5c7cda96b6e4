// The loop, vectorized for this CPU's instruction set.
//
// The file defines two variants: cpu-simd runs on one core, and cpu-simd-parallel on all cores. Highway compiles it
// for AVX-512, AVX2 and SSE2, and selects one of them at run time.
#include <cstddef>

#include "loop.h"
// Headers without vector code precede this one.
#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(const float* x, const float* y, float* out, std::size_t n) {
  for_each_thread_range(n, 3 * sizeof(float), [=](std::size_t begin, std::size_t end) {
#pragma omp simd
    for (std::size_t i = begin; i < end; ++i) out[i] = LoopBody{}(x[i], y[i]);
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
