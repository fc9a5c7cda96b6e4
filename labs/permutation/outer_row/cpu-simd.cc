#include <cstddef>

#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(const double* h, const double* a, double* y, std::size_t m, std::size_t pos) {
  const hn::ScalableTag<double> d;
  const double* const row = a + pos * m;
  const StoreMode mode = choose_store_mode(m * m * sizeof(double));
  for_each_thread_range(m, m * sizeof(double), [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto factor = hn::Set(d, h[i]);
      store_vectors(d, y + i * m, 0, m, mode,
                    [=](std::size_t j, std::size_t count) { return hn::Mul(factor, load_vector(d, row + j, count)); });
    }
  });
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
