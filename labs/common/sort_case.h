#pragma once

#include <string_view>

#include "bench/harness/problem.h"
#include "labs/common/sort_inputs.h"

namespace problems {

// A sort costs far more for each element than the other problems, so `check` tests it at smaller sizes. The keys at the
// large sizes are `large_input`.
inline bench::Exercise make_sort_exercise(std::string_view large_input) {
  return {.inputs = {"extremes"},
          .largest_size = (1 << 20) + 1,
          .largest_checked_size = 10'007,
          .large_input = large_input,
          .extra_ulps = 0};
}

// Returns the in-place argument "keys": `spec.size` keys from the distribution named `spec.input`.
template <class Key>
bench::InPlace<Key> make_keys_argument(const bench::CaseSpec& spec) {
  return {"keys", spec.size, make_key_distribution<Key>(spec.input, spec.size)};
}

}  // namespace problems
