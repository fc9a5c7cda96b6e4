#include <cmath>
#include <cstddef>
#include <functional>

#include "labs/common/simd/reduce.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(const float* in, float* out, std::size_t n) {
  const hn::ScalableTag<double> d;
  const auto sum_squares = [=](std::size_t begin, std::size_t end) {
    return sum_vectors(d, begin, end, [=](std::size_t i, std::size_t count) {
      const auto values = load_vector(d, in + i, count);
      return hn::Mul(values, values);
    });
  };
  *out = static_cast<float>(std::sqrt(reduce_thread_ranges(n, sizeof(float), 0.0, std::plus{}, sum_squares)));
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
