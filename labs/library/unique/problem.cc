#include "bench/harness/problem.h"

#include <algorithm>
#include <cstddef>

#include "../../common/segment_inputs.h"

namespace problems {
namespace {

void compute_expected(const unsigned* in, unsigned* out, std::size_t* count, std::size_t n) {
  *count = static_cast<std::size_t>(std::unique_copy(in, in + n, out) - out);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, compute_expected, bench::Input<unsigned>{"in", n, Segments(spec).make_run_keys()},
                          bench::Output<unsigned>{.name = "out", .count = n, .counted_by = "count"},
                          bench::Output<std::size_t>{"count", 1}, bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "library",
    .summary = "the first key of each run of equal keys, and the number of runs",
    .make_case = {make_case},
    .other_inputs = kRunInputs,
    .largest_size = kMaxSegmentedSize,
});

}  // namespace
}  // namespace problems
