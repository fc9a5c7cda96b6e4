#include <algorithm>
#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

template <class Key>
void solve(Key* keys, std::size_t n) {
  std::sort(keys, keys + n);
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
