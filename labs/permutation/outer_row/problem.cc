#include "bench/harness/problem.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>

#include "reference/permutation.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  const auto m = static_cast<std::size_t>(std::sqrt(spec.size));
  const std::size_t row_count = std::min<std::size_t>(m, 4);  // Only row `pos` of `a` is read, so 4 rows suffice.
  bench::Case test_case = bench::make_case(
      spec, reference::outer_row, bench::Input<double>{"h", m, bench::uniform<double>},
      bench::Input<double>{"a", row_count * m, bench::uniform<double>},
      bench::Output<double>{"y", m * m, bench::kExact}, bench::Value{"m", m}, bench::Value{"pos", row_count / 2});
  test_case.size = m * m;
  test_case.least_bytes_read = 2 * m * sizeof(double);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "permutation",
    .name = "outer_row",
    .summary = "y[i * m + j] = h[i] * a[pos * m + j], where m is the square root of the size",
    .order = 50,
    .default_dtype = "f64",
    .make_case = {make_case},
    .largest_size = UINT_MAX,
    .example = {4, {{"h", {2, 3}}, {"a", {1, 2, 5, 7}}, {"m", {2}}, {"pos", {1}}}, {{"y", {10, 14, 15, 21}}}},
    // At the largest checked size, m exceeds the 1024-thread block limit.
    .exercise = {.largest_size = std::size_t{4097} * 4097, .largest_checked_size = std::size_t{1025} * 1025},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel", .description = "a two-dimensional grid"},
            {.name = "thrust",
             .description = "permutation iterators over a linear index",
             .role = bench::VariantRole::kThrust},
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
