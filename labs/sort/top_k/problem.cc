#include "bench/harness/problem.h"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <string_view>

#include "labs/common/sort_inputs.h"
#include "reference/sort.h"

namespace problems {
namespace {

void select_top_k(const float* in, float* out, std::size_t n, std::size_t k) { reference::top_k(in, out, n, k); }

// An input's name is that of a sort's distribution, after an optional prefix that selects a large k.
bench::Case make_case(const bench::CaseSpec& spec) {
  constexpr std::string_view kLargeKPrefix = "k-100000";
  const std::size_t n = spec.size;
  const bool has_large_k = spec.input.starts_with(kLargeKPrefix);
  const std::string_view distribution_name =
      spec.input.substr(has_large_k ? std::min(kLargeKPrefix.size() + 1, spec.input.size()) : 0);
  const std::size_t k = spec.example != nullptr ? spec.example->expect.at("out").size()
                                                : std::min<std::size_t>(has_large_k ? 100'000 : 100, n / 2 + 1);
  bench::Case test_case = bench::make_case(
      spec, select_top_k, bench::Input<float>{"in", n, make_key_distribution<float>(distribution_name, n)},
      bench::Output<float>{"out", k}, bench::Value{"n", n}, bench::Value{"k", k});
  test_case.temporary_bytes = 2 * n * sizeof(float);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "sort",
    .name = "top_k",
    .summary = "the k greatest elements, in descending order",
    .order = 63,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = {"few", "sorted", "equal", "unit", "k-100000", "k-100000-unit"},
    .largest_size = INT_MAX,
    .example = {6, {{"in", {3, -1, 7, 3, 0, 5}}}, {{"out", {7, 5, 3}}}},
    .exercise =
        {.inputs = {"k-100000"}, .largest_size = (1 << 20) + 1, .largest_checked_size = 10'007, .extra_ulps = 0},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel", .description = "a radix select of the k-th key, then a filter and a rank sort"},
            bench::kThrust,
            {.name = "cub",
             .description = "CUB's top-k and a sort of its result, with preallocated scratch",
             // With more than one block, CUB's kernel has unsynchronized writes to one address, which the emulator
             // reports.
             .emulated_size_cap = 1100,
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
