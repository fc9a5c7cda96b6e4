#include "bench/harness/problem.h"

#include <climits>

#include "labs/common/sort_case.h"
#include "reference/sort.h"

namespace problems {
namespace {

template <class Key>
bench::Case make_case(const bench::CaseSpec& spec) {
  bench::Case test_case =
      bench::make_case(spec, reference::sort_keys<Key>, make_keys_argument<Key>(spec), bench::Value{"n", spec.size});
  test_case.temporary_bytes = spec.size * (sizeof(Key) * 3 / 2 + 2);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "sort",
    .name = "keys",
    .summary = "sort in place, ascending",
    .order = 60,
    .default_dtype = "u32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = kSortInputs,
    .float_inputs = kFloatSortInputs,
    .example = {4, {{"keys", {3, 1, 2, 1}}}, {{"keys", {1, 1, 2, 3}}}},
    .exercise = make_sort_exercise("uniform"),
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-rank",
             .description = "rank sort: O(n^2) work",
             .size_cap = 1 << 17,
             .emulated_size_cap = 1100},
            {.name = "kernel-bitonic", .description = "bitonic sorting network: O(n log^2 n) work"},
            {.name = "kernel-split", .description = "LSD radix sort, one bit per pass"},
            {.name = "kernel", .description = "LSD radix sort, 8 bits per pass", .size_cap = UINT_MAX},
            {.name = "kernel-staged",
             .description = "tiles staged in shared memory, for coalesced stores",
             .size_cap = UINT_MAX},
            {.name = "kernel-buckets",
             .description = "two passes on the high digits, then one block sorts each bucket",
             .size_cap = 1 << 27},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
            {.name = "cub-merge",
             .description = "a comparison sort: CUB's merge sort",
             .size_cap = INT_MAX,
             .role = bench::VariantRole::kCub},
            {.name = "prim-comparator",
             .description = "a comparison sort: the library's sort with a comparator",
             .role = bench::VariantRole::kPrim},
        },
});

}  // namespace
}  // namespace problems
