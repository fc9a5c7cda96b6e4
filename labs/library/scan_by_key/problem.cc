#include "bench/harness/problem.h"

#include <cstddef>

#include "../../common/segment_inputs.h"
#include "reference/scan.h"

namespace problems {
namespace {

void compute_expected(const unsigned* keys, const float* values, float* out, std::size_t n) {
  reference::inclusive_scan_by_key(keys, values, out, n);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, compute_expected, bench::Input<unsigned>{"keys", n, Segments(spec).make_run_keys()},
                          bench::Input<float>{"values", n, make_segment_terms(spec)},
                          bench::Output<float>{"out", n, make_segment_tolerance(spec, bench::kLargestFloat)},
                          bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "library",
    .summary = "the inclusive prefix sums of the values within each run of equal keys",
    .make_case = {make_case},
    .other_inputs = kRunInputs,
    .largest_size = kMaxSegmentedSize,
});

}  // namespace
}  // namespace problems
