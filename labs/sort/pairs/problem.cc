#include "bench/harness/problem.h"

#include <climits>
#include <cstddef>
#include <utility>

#include "labs/common/sort_case.h"
#include "reference/sort.h"

namespace problems {
namespace {

template <class Key>
bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  // The values are random, so that an unstable sort that breaks ties by value fails verification.
  bench::Case test_case =
      bench::make_case(spec, reference::sort_pairs<Key>, make_keys_argument<Key>(spec),
                       bench::InPlace<unsigned>{"values", n, bench::uniform<unsigned>}, bench::Value{"n", n});
  test_case.temporary_bytes = n * (2 * sizeof(std::pair<Key, unsigned>) + 1);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "sort",
    .name = "pairs",
    .summary = "stable sort of key-value pairs by key, in place",
    .order = 61,
    .default_dtype = "u32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = kSortInputs,
    .float_inputs = kFloatSortInputs,
    .largest_size = UINT_MAX,
    .example = {4,
                {{"keys", {3, 1, 3, 1}}, {"values", {0, 1, 2, 3}}},
                {{"keys", {1, 1, 3, 3}}, {"values", {1, 3, 0, 2}}}},
    .exercise = make_sort_exercise("low-bits"),
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel", .description = "merge sort that ranks each pair by binary search"},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
