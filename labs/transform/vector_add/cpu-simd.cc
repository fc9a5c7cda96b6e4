#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(const float* a, const float* b, float* out, std::size_t n) {
  const hn::ScalableTag<float> d;
  transform_vectors(d, out, n, [=](std::size_t i, std::size_t count) {
    return hn::Add(load_vector(d, a + i, count), load_vector(d, b + i, count));
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
