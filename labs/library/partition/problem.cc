#include "bench/harness/problem.h"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <iterator>

namespace problems {
namespace {

void compute_expected(const float* in, float* out, std::size_t* count, std::size_t n) {
  const auto ends = std::partition_copy(in, in + n, out, std::reverse_iterator(out + n), [](float x) { return x > 0; });
  *count = static_cast<std::size_t>(ends.first - out);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, compute_expected, bench::Input<float>{"in", n},
                          bench::Output<float>{"out", n, bench::kExact}, bench::Output<std::size_t>{"count", 1},
                          bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "library",
    .summary = "the positive elements in order, then the others in reverse order, and the number of positive ones",
    .make_case = {make_case},
    .largest_size = INT_MAX,
});

}  // namespace
}  // namespace problems
