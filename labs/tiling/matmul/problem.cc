#include "bench/harness/problem.h"

#include <cstddef>

#include "reference/tiling.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t k = spec.get_extent("k");
  const bool is_exact = spec.input == "exact";
  const auto distribution = bench::terms<float>(k, is_exact);
  // The products have a mean of 0, so the partial sums stay small, and even a serial sum is far within this bound.
  const auto tolerance =
      is_exact ? bench::kExact : reference::sum_tolerance<float>(k, bench::kLargestFloat * bench::kLargestFloat);
  bench::Case test_case = bench::make_case(
      spec, reference::multiply_matrices, bench::Input<float>{"a", {"m", {"column", k}}, distribution},
      bench::Input<float>{"b", {{"row", k}, "n"}, distribution}, bench::Output<float>{"c", {"m", "n"}, tolerance},
      bench::Extent{"m"}, bench::Extent{"n"}, bench::Extent{"k"});
  test_case.flop_count = 2 * spec.size * k;
  return test_case;
}

constexpr std::size_t kMaxMatmulSize = std::size_t{4096} * 4096;

// Returns `variant` with caps that keep a call within seconds, because the work grows faster than the size.
constexpr bench::Variant cap_size(bench::Variant variant, std::size_t size_cap = kMaxMatmulSize) {
  variant.size_cap = size_cap;
  variant.emulated_size_cap = std::size_t{512} * 512;
  return variant;
}

const bool kRegistered = bench::register_problem({
    .lab = "tiling",
    .name = "matmul",
    .summary = "the product of an m by k and a k by n matrix, where the size is m * n",
    .order = 72,
    .default_dtype = "f32",
    .make_case = {make_case},
    .dimensions = {{.name = "m", .index_name = "row"},
                   {.name = "n", .index_name = "column"},
                   {.name = "k", .scaling = bench::Scaling::kProportional, .max = kMaxMatmulSize}},
    .other_inputs = {"exact"},
    .largest_size = kMaxMatmulSize,
    .example = {.given = {{"m", {1}}, {"n", {3}}, {"k", {2}}, {"a", {1, 10}}, {"b", {1, 2, 3, 4, 5, 6}}},
                .expect = {{"c", {41, 52, 63}}}},
    // At the largest checked size, each dimension exceeds a tile of 128.
    .exercise = {.largest_size = 70'001, .largest_checked_size = 20'011},
    .variants =
        {
            cap_size(bench::kCpu, 1 << 20),
            cap_size(bench::kCpuParallel, 1 << 20),
            cap_size(bench::kCpuSimd),
            cap_size(bench::kCpuSimdParallel),
            cap_size({.name = "kernel-naive", .description = "one thread per output, with strided loads"}),
            cap_size({.name = "kernel-coalesced", .description = "one thread per output, with coalesced loads"}),
            cap_size({.name = "kernel-shared", .description = "tiles of both inputs in shared memory"}),
            cap_size({.name = "kernel-registers", .description = "8 by 8 outputs per thread, in registers"}),
            cap_size({.name = "kernel-vectorized", .description = "register tiles, with 128-bit accesses"}),
            cap_size({.name = "kernel", .description = "register tiles, 128-bit accesses and double buffering"}),
            cap_size(bench::kThrust),
            cap_size(bench::kPrim),
        },
});

}  // namespace
}  // namespace problems
