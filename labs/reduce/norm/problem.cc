#include "bench/harness/problem.h"

#include <cstddef>

#include "reference/reduce.h"

namespace problems {
namespace {

// Returns a distribution of `n` small integers whose squares sum exactly in float. Squares do not cancel, so for large
// `n` most elements are zero, which keeps the sum far below 2^24. The first and last elements are always nonzero.
bench::Distribution<float> make_exact_distribution(std::size_t n) {
  const std::size_t mean_nonzero_spacing = n / (std::size_t{1} << 16) + 1;
  return [=](const bench::Random& random, std::size_t i) {
    const bool is_nonzero = i == 0 || i == n - 1 || random.bits(~i) % mean_nonzero_spacing == 0;
    return is_nonzero ? bench::exact_term<float>(random, i) : 0;
  };
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const bool is_exact = spec.input == "exact";
  // The square root halves the relative error of the sum, so this bound also covers rounding the squares and the root.
  const reference::Tolerance tolerance{.relative = is_exact ? 0 : reference::tree_roundoff<float>(n)};
  bench::Case problem_case =
      bench::make_case(spec, reference::norm,
                       bench::Input<float>{"in", n, is_exact ? make_exact_distribution(n) : bench::uniform<float>},
                       bench::Output<float>{"out", 1, tolerance}, bench::Value{"n", n});
  problem_case.temporary_bytes = n * sizeof(float);
  return problem_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "reduce",
    .name = "norm",
    .summary = "the Euclidean norm",
    .order = 22,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = {"exact"},
    .example = {3, {{"in", {3, 4, 12}}}, {{"out", {13}}}},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            bench::kKernel,
            {.name = "thrust-unfused",
             .description = "unfused transform and reduce: two reads and one write",
             .role = bench::VariantRole::kThrust},
            {.name = "thrust", .description = "fused transform_reduce: one read", .role = bench::VariantRole::kThrust},
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
