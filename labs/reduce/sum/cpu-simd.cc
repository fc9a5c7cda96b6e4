#include <cstddef>
#include <functional>

#include "labs/common/simd/reduce.h"
#include "labs/reduce/sum/sum_type.h"

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {
namespace {

template <class T>
void solve(const T* in, Sum<T>* out, std::size_t n, Sum<T> init) {
  using Accumulator = Lane<bench::Accumulator<Sum<T>>>;
  const hn::ScalableTag<Accumulator> d;
  const auto sum_range = [=](std::size_t begin, std::size_t end) {
    return sum_vectors(d, begin, end, [=](std::size_t i, std::size_t count) { return load_vector(d, in + i, count); });
  };
  *out = static_cast<Sum<T>>(reduce_thread_ranges<Accumulator>(n, sizeof(T), init, std::plus{}, sum_range));
}

PRIMLAB_SIMD_VARIANTS_FOR_ALL_TYPES(solve);

}  // namespace
}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
