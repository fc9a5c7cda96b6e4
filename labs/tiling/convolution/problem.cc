#include "bench/harness/problem.h"

#include <climits>
#include <cstddef>

#include "labs/tiling/convolution/functor.h"
#include "reference/tiling.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  constexpr std::size_t kWeightCount = std::size_t{kFilterDim} * kFilterDim;
  const bool is_exact = spec.input == "exact";
  const auto distribution = bench::terms<float>(kWeightCount, is_exact);
  const auto tolerance =
      is_exact ? bench::kExact
               : reference::sum_tolerance<float>(kWeightCount, bench::kLargestFloat * bench::kLargestFloat);
  bench::Case test_case = bench::make_case(
      spec, reference::convolve<kFilterRadius>, bench::Input<float>{"in", {"row_count", "column_count"}, distribution},
      bench::Input<float>{"filter", {{"row", kFilterDim}, {"column", kFilterDim}}, distribution},
      bench::Output<float>{"out", {"row_count", "column_count"}, tolerance}, bench::Extent{"row_count"},
      bench::Extent{"column_count"});
  test_case.flop_count = 2 * kWeightCount * spec.size;
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "tiling",
    .name = "convolution",
    .summary = "the sum of each element's 5 by 5 neighborhood, weighted by a filter, with zeros outside the matrix",
    .order = 71,
    .default_dtype = "f32",
    .make_case = {make_case},
    .dimensions = {{.name = "row_count", .index_name = "row"}, {.name = "column_count", .index_name = "column"}},
    .other_inputs = {"exact"},
    .largest_size = UINT_MAX,  // ConvolveElement uses 32-bit indices.
    .example = {.given = {{"row_count", {2}},
                          {"column_count", {3}},
                          {"in", {1, 2, 3, 4, 5, 6}},
                          {"filter", {0, 0, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}},
                .expect = {{"out", {21, 32, 3, 154, 265, 306}}}},
    .exercise = {.largest_size = 1'200'007, .largest_checked_size = 20'011},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-naive", .description = "one thread per output, with every operand in global memory"},
            {.name = "kernel-constant", .description = "the filter in constant memory"},
            {.name = "kernel-halo", .description = "a tile and its halo in shared memory"},
            {.name = "kernel", .description = "a tile and its halo, with 8 outputs per thread"},
            bench::kThrust,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
