#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

template <class T>
void solve(const T* in, T* out, std::size_t n) {
  bench::Accumulator<T> sum = 0;
  for (std::size_t i = 0; i < n; ++i) {
    sum += in[i];
    out[i] = static_cast<T>(sum);
  }
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
