#include "bench/harness/problem.h"

#include <cstddef>

#include "labs/common/segment_inputs.h"
#include "reference/reduce.h"

namespace problems {
namespace {

void sum_segments(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  reference::segmented_reduce(in, offsets, out, segment_count, reference::Accumulator<float>{0});
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const Segments segments(spec);
  bench::Case test_case = bench::make_case(
      spec, sum_segments, bench::Input<float>{"in", n, make_segment_terms(spec)}, segments.make_offsets_argument(),
      bench::Output<float>{"out", segments.count(), make_segment_tolerance(spec, bench::kLargestFloat)},
      bench::Value{"n", n}, bench::Value{"segment_count", segments.count()});
  test_case.temporary_bytes = (n + 2 * segments.count()) * sizeof(unsigned);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "reduce",
    .name = "segmented_sum",
    .summary = "the sum of each segment, which has the elements from offsets[s] up to offsets[s + 1]",
    .order = 24,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = kSegmentInputs,
    .largest_size = kMaxSegmentedSize,
    .example = {6, {{"in", {1, 2, 3, 4, 5, 6}}, {"offsets", {0, 2, 2, 5, 6}}}, {{"out", {3, 0, 12, 6}}}},
    .exercise = kSegmentExercise,
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-thread", .description = "one thread per segment"},
            {.name = "kernel-warp", .description = "one warp per segment, for coalesced loads"},
            {.name = "kernel", .description = "one block per tile of elements, for a balanced load"},
            bench::kThrust,
            bench::kCub,
            {.name = "cub-by-key",
             .description = "expand the offsets to keys, then reduce by key",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
