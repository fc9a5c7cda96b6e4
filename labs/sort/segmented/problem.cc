#include "bench/harness/problem.h"

#include <cstddef>

#include "labs/common/segment_inputs.h"
#include "reference/sort.h"

namespace problems {
namespace {

void sort_segments(unsigned* keys, const int* offsets, std::size_t /*n*/, std::size_t segment_count) {
  reference::segmented_sort(keys, offsets, segment_count);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const Segments segments(spec);
  // The input of the warm-up call also has equal keys.
  const auto get_key = spec.input == kSegmentInputs.front() ? bench::few<unsigned> : bench::uniform<unsigned>;
  bench::Case test_case = bench::make_case(spec, sort_segments, bench::InPlace<unsigned>{"keys", n, get_key},
                                           segments.make_offsets_argument(), bench::Value{"n", n},
                                           bench::Value{"segment_count", segments.count()});
  test_case.temporary_bytes = 4 * n * sizeof(unsigned);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "sort",
    .name = "segmented",
    .summary = "sort each segment in place, which has the keys from offsets[s] up to offsets[s + 1]",
    .order = 62,
    .default_dtype = "u32",
    .make_case = {make_case},
    .other_inputs = kSegmentInputs,
    .largest_size = kMaxSegmentedSize,
    .example = {6, {{"keys", {5, 1, 9, 2, 4, 0}}, {"offsets", {0, 2, 2, 5, 6}}}, {{"keys", {1, 5, 2, 4, 9, 0}}}},
    .exercise = kSegmentExercise,
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel", .description = "a merge sort with one binary search per key and pass"},
            bench::kThrust,
            bench::kCub,
            {.name = "cub-radix",
             .description = "a radix sort by key, then a stable one by segment",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
