#include "bench/harness/problem.h"

#include <cstddef>

#include "labs/reduce/sum/sum_type.h"
#include "reference/reduce.h"

namespace problems {
namespace {

// The oracle of the exercise, whose solve has no `init` parameter.
template <class T>
void compute_sum_without_init(const T* in, Sum<T>* out, std::size_t n) {
  reference::sum(in, out, n, Sum<T>{0});
}

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const bool is_exact = spec.input == "exact";
  const auto tolerance = is_exact ? reference::Tolerance{} : reference::sum_tolerance<T>(n, bench::kLargestFloat);
  const bench::Input<T> in{"in", n, bench::terms<T, Sum<T>>(n, is_exact)};
  const bench::Output<Sum<T>> out{"out", 1, tolerance};
  if (spec.layout == "no-init") {
    return bench::make_case(spec, compute_sum_without_init<T>, in, out, bench::Value{"n", n});
  }
  return bench::make_case(spec, reference::sum<T, Sum<T>>, in, out, bench::Value{"n", n},
                          bench::Value<Sum<T>>{"init", 7});
}

const bool kRegistered = bench::register_problem({
    .lab = "reduce",
    .name = "sum",
    .summary = "the sum of the elements and an initial value",
    .order = 20,
    .default_dtype = "f32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"exact"},
    .example = {6, {{"in", {1, 0, 2, 2, 1, 3}}, {"init", {0}}}, {{"out", {9}}}},
    .exercise = {.dtype = "i32", .layout = "no-init"},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-atomic", .description = "one atomicAdd per element", .size_cap = 1 << 26},
            {.name = "kernel-shared", .description = "a tree reduction in shared memory, one launch per level"},
            {.name = "kernel-shuffle", .description = "a tree reduction in registers, with warp shuffles"},
            {.name = "kernel", .description = "a grid-stride loop, then a block reduction"},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
