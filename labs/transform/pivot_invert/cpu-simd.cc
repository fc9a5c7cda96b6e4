#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  const hn::ScalableTag<double> d;
  const double pivot = h[pos];
  const double factor = -1 / value;  // A vector division takes many times as long as a multiplication.
  for_each_thread_range(n, sizeof(double), [=](std::size_t begin, std::size_t end) {
    store_vectors(d, h, begin, end, StoreMode::kCached, [=](std::size_t i, std::size_t count) {
      return hn::Mul(load_vector(d, h + i, count), hn::Set(d, factor));
    });
  });
  h[pos] = 1 / pivot;
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
