#include <algorithm>
#include <cstddef>

#include "labs/common/simd/chained_scan.h"
#include "labs/common/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

// Copies the positive elements among the `n` of `in` to `selected`, and returns their number.
template <class T>
HWY_NOINLINE std::size_t select_positive(const T* in, T* selected, std::size_t n) {
  const hn::ScalableTag<T> d;
  std::size_t selected_count = 0;
  for (std::size_t i = 0; i < n; i += hn::Lanes(d)) {
    const auto values = load_vector(d, in + i, std::min(hn::Lanes(d), n - i));
    const auto is_positive = hn::Gt(values, hn::Zero(d));
    const std::size_t positive_count = hn::CountTrue(d, is_positive);
    hn::StoreN(hn::Compress(values, is_positive), d, selected + selected_count, positive_count);
    selected_count += positive_count;
  }
  return selected_count;
}

template <class T>
void solve(const T* in, T* out, std::size_t* count, std::size_t n) {
  if (choose_thread_count(n * sizeof(T)) == 1) {
    *count = select_positive(in, out, n);
    return;
  }
  const hn::ScalableTag<T> d;
  const StoreMode mode = choose_store_mode(n * sizeof(T));
  *count = scan_tiles<T>(n, std::size_t{0}, [=](std::size_t begin, std::size_t end, auto exchange_aggregate) {
    T selected[kCacheTileSize<T>];
    const std::size_t selected_count = select_positive(in + begin, selected, end - begin);
    store_vectors(d, out + exchange_aggregate(selected_count), 0, selected_count, mode,
                  [&](std::size_t i, std::size_t /*count*/) { return hn::LoadU(d, selected + i); });
  });
}

PRIMLAB_SIMD_VARIANTS_FOR_ALL_TYPES(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
