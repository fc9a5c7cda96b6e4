#include "bench/harness/problem.h"

#include "labs/common/map_case.h"
#include "reference/permutation.h"

namespace problems {
namespace {

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  bench::Case test_case = make_map_case(spec, reference::gather<T>);
  test_case.temporary_bytes = spec.size * (sizeof(T) + sizeof(unsigned));
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "permutation",
    .name = "gather",
    .summary = "out[i] = in[map[i]]",
    .order = 51,
    .default_dtype = "f32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"repeats", "sorted", "transposed"},
    .largest_size = kMaxMapSize,
    .example = {3, {{"in", {10, 20, 30}}, {"map", {2, 0, 1}}}, {{"out", {30, 10, 20}}}},
    .exercise = kMapExercise,
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
