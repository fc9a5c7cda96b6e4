#include "bench/harness/problem.h"

#include <cstddef>

#include "reference/transform.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  return bench::make_case(spec, reference::add_vectors, bench::Input<float>{"a", n, bench::uniform<float>},
                          bench::Input<float>{"b", n, bench::uniform<float>},
                          bench::Output<float>{"out", n, reference::Tolerance{}}, bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "transform",
    .name = "vector_add",
    .summary = "out[i] = a[i] + b[i]",
    .order = 9,
    .default_dtype = "f32",
    .make_case = {make_case},
    .example = {3, {{"a", {1, 2, 3}}, {"b", {10, 20, 30}}}, {{"out", {11, 22, 33}}}},
    .exercise = {.extra_ulps = 0},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-serial",
             .description = "the CPU loop in one GPU thread",
             .size_cap = 1 << 20,
             .role = bench::VariantRole::kDemonstration},
            {.name = "kernel", .description = "one thread per element"},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
