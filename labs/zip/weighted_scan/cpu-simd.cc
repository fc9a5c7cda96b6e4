#include <cstddef>

#include "labs/common/simd/scan.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

void solve(const int* a, const int* b, int* out, std::size_t n) {
  const auto load_products = [=](auto d, std::size_t i, std::size_t count) {
    return hn::Mul(load_vector(d, a + i, count), load_vector(d, b + i, count));
  };
  scan_vectors<ScanKind::kExclusive>(out, n, 0, choose_store_mode(n * sizeof(int)), load_products);
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
