#include "bench/harness/problem.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <tuple>

#include "labs/zip/pair_max/record.h"
#include "reference/zip.h"

namespace problems {
namespace {

// Returns the distribution of column `a`. By default each value occurs in about four rows, so column `b` must break
// ties. In the "peak-last" input all values are negative, and the last is the maximum. The "lowest" input
// detects an identity that is too large, and "extremes" a comparison that overflows or converts to float.
bench::Distribution<int> make_column_a_distribution(const bench::CaseSpec& spec) {
  const auto max_magnitude = static_cast<long long>(std::min<std::size_t>(spec.size / 8, 1 << 30));
  if (spec.input == "lowest") return bench::between<int>(INT_MIN, INT_MIN);
  if (spec.input == "extremes") {
    return [](const bench::Random& random, std::size_t i) {
      constexpr std::array kValues{INT_MIN, -1, 0, INT_MAX - 1, INT_MAX};
      return kValues[random.bits(i) % kValues.size()];
    };
  }
  if (spec.input != "peak-last") return bench::between<int>(-max_magnitude, max_magnitude);
  return [n = spec.size, below_peak = bench::between<int>(-100, -2)](const bench::Random& random, std::size_t i) {
    return i == n - 1 ? -1 : below_peak(random, i);
  };
}

// Returns the distribution of column `b`: letters by default, and negative values too in "lowest" and "extremes".
bench::Distribution<char> make_column_b_distribution(const bench::CaseSpec& spec) {
  if (spec.input == "lowest") return bench::between<char>(CHAR_MIN + 1, CHAR_MIN + 100);
  return spec.input == "extremes" ? bench::between<char>(CHAR_MIN, CHAR_MAX) : bench::between<char>('a', 'z');
}

// Returns a distribution of records with the same values that `a` and `b` generate in the column layout.
bench::Distribution<Record> make_record_distribution(const bench::CaseSpec& spec, const bench::Distribution<int>& a,
                                                     const bench::Distribution<char>& b) {
  return [=, a_random = bench::Random(spec.seed, "a"), b_random = bench::Random(spec.seed, "b")](
             const bench::Random& /*random*/, std::size_t i) -> Record {
    if (spec.example == nullptr) return {a(a_random, i), b(b_random, i)};
    return {static_cast<int>(spec.example->given.at("a")[i]), static_cast<char>(spec.example->given.at("b")[i])};
  };
}

void find_max_record(const Record* rows, int* out_a, char* out_b, std::size_t n) {
  const auto to_tuple = [](const Record& row) { return std::tuple(row.a, row.b); };
  std::tie(*out_a, *out_b) = to_tuple(*std::ranges::max_element(rows, rows + n, {}, to_tuple));
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const bench::Distribution<int> a = make_column_a_distribution(spec);
  const bench::Distribution<char> b = make_column_b_distribution(spec);
  const bench::Output<int> out_a{"out_a", 1};
  const bench::Output<char> out_b{"out_b", 1};
  if (spec.layout != "records") {
    return bench::make_case(spec, reference::pair_max, bench::Input<int>{"a", n, a}, bench::Input<char>{"b", n, b},
                            out_a, out_b, bench::Value{"n", n});
  }
  bench::Case test_case =
      bench::make_case(spec, find_max_record, bench::Input<Record>{"rows", n, make_record_distribution(spec, a, b)},
                       out_a, out_b, bench::Value{"n", n});
  test_case.least_bytes_read = n * (sizeof(int) + sizeof(char));  // Bandwidth excludes the padding bytes.
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "zip",
    .name = "pair_max",
    .summary = "the lexicographic maximum of rows with an int column and a char column",
    .order = 40,
    .default_dtype = "i32",
    .make_case = {make_case},
    .other_inputs = {"peak-last"},
    .example = {4, {{"a", {10, 30, 30, 20}}, {"b", {'z', 'x', 'y', 'z'}}}, {{"out_a", {30}}, {"out_b", {'y'}}}},
    .exercise = {.inputs = {"lowest", "extremes"}},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-aos", .description = "array of structures: 8 bytes per row", .layout = "records"},
            {.name = "kernel", .description = "structure of arrays: 5 bytes per row"},
            bench::kThrust,
            bench::kCub,
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
