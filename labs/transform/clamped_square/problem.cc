#include "bench/harness/problem.h"

#include <cstddef>
#include <limits>

#include "reference/transform.h"

namespace problems {
namespace {

// Returns NaN with probability 1/8, and otherwise a uniformly distributed value.
float generate_uniform_or_nan(const bench::Random& random, std::size_t i) {
  return random.bits(i) % 8 == 0 ? std::numeric_limits<float>::quiet_NaN() : bench::uniform<float>(random, i);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const auto distribution = spec.input == "some-nan" ? generate_uniform_or_nan : bench::uniform<float>;
  bench::Case problem_case = bench::make_case(
      spec, reference::clamped_square, bench::Input<float>{"a", n, distribution},
      bench::Input<float>{"b", n, distribution}, bench::Output<float>{"out", n, bench::kExact}, bench::Value{"n", n});
  problem_case.temporary_bytes = 2 * n * sizeof(float);
  return problem_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "transform",
    .name = "clamped_square",
    .summary = "square each difference a[i] - b[i], clamped to 255; a negative difference gives 0",
    .order = 10,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = {"some-nan"},
    .example = {5, {{"a", {2, 0, 3, 4, 8}}, {"b", {0, 2, 1, 5, -8}}}, {{"out", {4, 0, 4, 0, 255}}}},
    .exercise = {.large_input = "uniform"},  // An unwritten element would match an expected NaN.
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "cpu-vectors",
             .description = "unfused copy, fill and four transforms on host_vectors",
             .processor = bench::Processor::kCpu,
             .role = bench::VariantRole::kCpu},
            {.name = "thrust-vectors",
             .description = "the same unfused calls on device_vectors, including transfers",
             .placement = bench::Placement::kPageable,
             .role = bench::VariantRole::kThrust},
            {.name = "trap-elementwise",
             .description = "a host loop over a device_vector: one transfer per access",
             .size_cap = 1 << 12,
             .role = bench::VariantRole::kDemonstration},
            {.name = "kernel-pageable",
             .description = "the kernel, with transfers from pageable memory",
             .source = "transfers",
             .placement = bench::Placement::kPageable},
            {.name = "kernel-pinned",
             .description = "the kernel, with transfers from pinned memory",
             .source = "transfers",
             .placement = bench::Placement::kPinned},
            bench::kKernel,
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
