#include "bench/harness/problem.h"

#include "labs/common/scan_case.h"
#include "reference/zip.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  return bench::make_case(spec, reference::pair_scan, make_scan_input<float>(spec, "a"),
                          make_scan_input<float>(spec, "b"), make_scan_output<float>(spec, "out_a"),
                          make_scan_output<float>(spec, "out_b"), bench::Value{"n", spec.size},
                          bench::Value{"init_a", 7.0F}, bench::Value{"init_b", -3.0F});
}

const bool kRegistered = bench::register_problem({
    .lab = "zip",
    .name = "pair_scan",
    .summary = "exclusive prefix sums of two columns, each with its own initial value",
    .order = 41,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = {"exact"},
    .example = {4,
                {{"a", {0, 1, 2, 3}}, {"b", {0, 1, 2, 3}}, {"init_a", {0}}, {"init_b", {1}}},
                {{"out_a", {0, 0, 1, 3}}, {"out_b", {1, 1, 2, 4}}}},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            bench::kKernel,
            bench::kThrust,
            bench::kCub,
            {.name = "cub-columns", .description = "one CUB scan per column", .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
