#include "bench/harness/problem.h"

#include "labs/common/scan_case.h"
#include "reference/scan.h"

namespace problems {
namespace {

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  bench::Case problem_case = bench::make_case(spec, reference::inclusive_scan<T>, make_scan_input<T>(spec, "in"),
                                              make_scan_output<T>(spec, "out"), bench::Value{"n", spec.size});
  if (spec.input == "in-place") problem_case.run_in_place("in", "out");
  return problem_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "scan",
    .name = "inclusive",
    .summary = "out[i] is the sum of in[0] to in[i]",
    .order = 30,
    .default_dtype = "i32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"exact", "in-place"},
    .example = {6, {{"in", {1, 0, 2, 2, 1, 3}}}, {{"out", {1, 1, 3, 5, 6, 9}}}},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-doubling",
             .description = "Hillis-Steele scan in global memory: log n passes",
             .size_cap = 1 << 26},
            {.name = "kernel-shared",
             .description = "Hillis-Steele scan in shared memory, then of the block aggregates"},
            {.name = "kernel-shuffle", .description = "Hillis-Steele scan within each warp, with shuffles"},
            {.name = "kernel", .description = "reduce-then-scan over large chunks: two reads and one write"},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
