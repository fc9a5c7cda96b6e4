#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "bench/harness/variant.h"

namespace problems {
namespace {

template <class Key>
void solve(Key* keys, unsigned* values, std::size_t n) {
  std::vector<std::pair<Key, unsigned>> pairs(n);
  for (std::size_t i = 0; i < n; ++i) pairs[i] = {keys[i], values[i]};
  std::stable_sort(pairs.begin(), pairs.end(), [](const auto& x, const auto& y) { return x.first < y.first; });
  for (std::size_t i = 0; i < n; ++i) std::tie(keys[i], values[i]) = pairs[i];
}

PRIMLAB_VARIANT(PRIMLAB_FOR_ALL_TYPES(solve));

}  // namespace
}  // namespace problems
