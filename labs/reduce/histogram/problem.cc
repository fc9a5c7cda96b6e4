#include "bench/harness/problem.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>

#include "reference/reduce.h"

namespace problems {
namespace {

constexpr std::size_t kDefaultBinCount = 256;

// Returns the bin count that spec.input names. A count above the default is limited to the number of samples.
std::size_t choose_bin_count(const bench::CaseSpec& spec) {
  if (spec.example != nullptr) return spec.example->expect.at("counts").size();
  std::size_t bin_count = kDefaultBinCount;
  if (spec.input.starts_with("bins-2^12")) bin_count = 1 << 12;
  if (spec.input.starts_with("bins-2^16")) bin_count = 1 << 16;
  if (spec.input.starts_with("bins-2^20")) bin_count = 1 << 20;
  return std::min(bin_count, std::max(spec.size, kDefaultBinCount));
}

bench::Distribution<int> make_sample_distribution(std::string_view input, std::size_t bin_count) {
  const auto get_uniform_bin = bench::between<int>(0, static_cast<long long>(bin_count) - 1);
  if (input.ends_with("one-bin")) {
    return [=](const bench::Random& random, std::size_t /*i*/) { return get_uniform_bin(random, 0); };
  }
  if (!input.ends_with("zipf")) return get_uniform_bin;
  // The probability of bin b is approximately proportional to 1 / (b + 1).
  return [log_bin_count = std::log2(bin_count)](const bench::Random& random, std::size_t i) {
    return static_cast<int>(std::exp2(log_bin_count * static_cast<double>(random.bits(i) >> 11) * 0x1p-53)) - 1;
  };
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const std::size_t bin_count = choose_bin_count(spec);
  bench::Case test_case = bench::make_case(spec, reference::histogram<int, unsigned>,
                                           bench::Input<int>{"in", n, make_sample_distribution(spec.input, bin_count)},
                                           bench::Output<unsigned>{"counts", bin_count}, bench::Value{"n", n},
                                           bench::Value{"bin_count", bin_count});
  test_case.temporary_bytes = 2 * n * sizeof(int);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "reduce",
    .name = "histogram",
    .summary = "the number of samples in each bin, for samples that are bin indices",
    .order = 23,
    .default_dtype = "i32",
    .make_case = {make_case},
    .other_inputs = {"zipf", "one-bin", "bins-2^12", "bins-2^12-zipf", "bins-2^12-one-bin", "bins-2^16",
                     "bins-2^16-zipf", "bins-2^16-one-bin", "bins-2^20", "bins-2^20-zipf", "bins-2^20-one-bin"},
    .largest_size = INT_MAX,
    .example = {6, {{"in", {1, 0, 3, 3, 1, 3}}}, {{"counts", {1, 2, 0, 3}}}},
    .exercise = {.inputs = {"bins-2^16"}, .largest_size = 1'200'007, .extra_ulps = 0},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-atomic", .description = "one global atomicAdd per sample"},
            {.name = "kernel-shared", .description = "a private histogram in each block's shared memory"},
            {.name = "kernel", .description = "a private histogram, with many samples per thread"},
            bench::kThrust,
            bench::kCub,
            {.name = "cub-sort",
             .description = "a radix sort, then a binary search for each bin",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
