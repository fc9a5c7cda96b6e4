#include "bench/harness/problem.h"

#include "labs/common/scan_case.h"
#include "reference/scan.h"

namespace problems {
namespace {

// The oracle of the exercise, whose solve has no `init` parameter.
template <class T>
void compute_scan_without_init(const T* in, T* out, std::size_t n) {
  reference::exclusive_scan(in, out, n, T{0});
}

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  const auto in = make_scan_input<T>(spec, "in");
  const auto out = make_scan_output<T>(spec, "out");
  const bench::Value n{"n", spec.size};
  if (spec.layout == "no-init") return bench::make_case(spec, compute_scan_without_init<T>, in, out, n);
  bench::Case problem_case =
      bench::make_case(spec, reference::exclusive_scan<T>, in, out, n, bench::Value<T>{"init", 7});
  if (spec.input == "in-place") problem_case.run_in_place("in", "out");
  return problem_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "scan",
    .name = "exclusive",
    .summary = "out[i] is the sum of an initial value and all elements before in[i]",
    .order = 31,
    .default_dtype = "i32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"exact", "in-place"},
    .example = {6, {{"in", {1, 0, 2, 2, 1, 3}}, {"init", {0}}}, {{"out", {0, 1, 1, 3, 5, 6}}}},
    .exercise = {.layout = "no-init"},
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
