#include "bench/harness/problem.h"

#include <cstddef>

#include "labs/common/segment_inputs.h"
#include "reference/zip.h"

namespace problems {
namespace {

void sum_runs(const unsigned* keys, const float* values, unsigned* out_keys, float* out_values, std::size_t* count,
              std::size_t n) {
  reference::reduce_by_key(keys, values, out_keys, out_values, count, n);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  bench::Case test_case = bench::make_case(
      spec, sum_runs, bench::Input<unsigned>{"keys", n, Segments(spec).make_run_keys()},
      bench::Input<float>{"values", n, make_segment_terms(spec)},
      bench::Output<unsigned>{.name = "out_keys", .count = n, .counted_by = "count"},
      bench::Output<float>{"out_values", n, make_segment_tolerance(spec, bench::kLargestFloat), "count"},
      bench::Output<std::size_t>{"count", 1}, bench::Value{"n", n});
  test_case.temporary_bytes = 4 * n * sizeof(unsigned);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "zip",
    .name = "reduce_by_key",
    .summary = "the key and the sum of the values of each run of equal keys, and the number of runs",
    .order = 43,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = kRunInputs,
    .largest_size = kMaxSegmentedSize,
    .example = {6,
                {{"keys", {7, 7, 2, 7, 7, 7}}, {"values", {1, 2, 3, 4, 5, 6}}},
                {{"out_keys", {7, 2, 7}}, {"out_values", {3, 3, 15}}, {"count", {3}}}},
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
