#include <cstddef>

#include "labs/common/simd/scan.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t n) {
  scan_array<ScanKind::kInclusive>(in, out, n, T{0});
}

PRIMLAB_SIMD_VARIANTS_FOR_ALL_TYPES(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
