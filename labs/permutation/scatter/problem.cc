#include "bench/harness/problem.h"

#include <utility>

#include "labs/common/map_case.h"
#include "reference/permutation.h"

namespace problems {
namespace {

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  bench::Case test_case = make_map_case(spec, reference::scatter<T>);
  test_case.temporary_bytes = spec.size * sizeof(std::pair<unsigned, T>);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "permutation",
    .name = "scatter",
    .summary = "out[map[i]] = in[i], for a map that is a permutation",
    .order = 52,
    .default_dtype = "f32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"sorted"},
    .largest_size = kMaxMapSize,
    .example = {3, {{"in", {10, 20, 30}}, {"map", {2, 0, 1}}}, {{"out", {20, 30, 10}}}},
    .exercise = kMapExercise,
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            bench::kKernel,
            bench::kThrust,
            bench::kCub,
            {.name = "cub-partition",
             .description = "L2 cache blocking: radix-partition by destination, then scatter",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
