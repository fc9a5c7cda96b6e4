#include "bench/harness/problem.h"

#include <cstddef>

#include "reference/transform.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const std::size_t pos = bench::Random(spec.seed, "pos").bits(0) % n;
  // The tolerance accepts multiplication by 1 / value, which rounds once more than the oracle's division.
  const reference::Tolerance tolerance{.relative = 3 * reference::kUnitRoundoff<double>};
  return bench::make_case(spec, reference::pivot_invert,
                          bench::InPlace<double>{"h", n, bench::uniform<double>, tolerance}, bench::Value{"n", n},
                          bench::Value{"pos", pos}, bench::Value{"value", 2.75});
}

const bool kRegistered = bench::register_problem({
    .lab = "transform",
    .name = "pivot_invert",
    .summary = "in place, 1 / h[i] at i == pos and -h[i] / value elsewhere",
    .order = 11,
    .default_dtype = "f64",
    .make_case = {make_case},
    .example = {3, {{"h", {2, 4, -8}}, {"pos", {1}}, {"value", {2}}}, {{"h", {-1, 0.25, 4}}}},
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
