#include <algorithm>
#include <cstddef>

#include "labs/common/simd/reduce.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t n, T init) {
  const hn::ScalableTag<T> d;
  *out = reduce_thread_ranges(n, sizeof(T), init, std::ranges::max, [=](std::size_t begin, std::size_t end) {
    return find_max_term(d, begin, end, init,
                         [=](std::size_t i, std::size_t count) { return load_vector(d, in + i, count); });
  });
}

PRIMLAB_SIMD_VARIANTS_FOR_ALL_TYPES(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
