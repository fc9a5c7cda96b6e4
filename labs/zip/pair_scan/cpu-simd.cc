#include <cstddef>

#include "labs/common/simd/scan.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// The columns are independent, so two scans move no more bytes than one scan of rows would.
void solve(const float* a, const float* b, float* out_a, float* out_b, std::size_t n, float init_a, float init_b) {
  scan_array<ScanKind::kExclusive>(a, out_a, n, init_a);
  scan_array<ScanKind::kExclusive>(b, out_b, n, init_b);
}

PRIMLAB_SIMD_VARIANTS(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
