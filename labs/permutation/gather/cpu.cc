#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

template <class T>
void solve(const T* in, const unsigned* map, T* out, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) out[i] = in[map[i]];
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
