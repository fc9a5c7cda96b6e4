#include <cstddef>

#include "bench/harness/variant.h"

namespace problems {
namespace {

void solve(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
           std::size_t n) {
  std::size_t run = 0;
  for (std::size_t i = 0; i < n; ++run) {
    const unsigned key = keys[i];
    bench::Accumulator<float> sum = 0;
    for (; i < n && keys[i] == key; ++i) sum += values[i];
    out_keys[run] = key;
    out_values[run] = static_cast<float>(sum);
  }
  *count = run;
}

PRIMLAB_VARIANT(solve);

}  // namespace
}  // namespace problems
