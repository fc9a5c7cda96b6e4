#include "bench/harness/problem.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "reference/scan.h"
#include "reference/search.h"

namespace problems {
namespace {

void search_table(const unsigned* table, const unsigned* queries, unsigned* out, std::size_t table_size,
                  std::size_t n) {
  reference::lower_bound(table, queries, out, table_size, n);
}

// Returns the table size that spec.input names, limited to the number of queries.
std::size_t choose_table_size(const bench::CaseSpec& spec) {
  std::size_t table_size = 1 << 12;
  if (spec.input.starts_with("table-2^20")) table_size = 1 << 20;
  if (spec.input.starts_with("table-2^26")) table_size = 1 << 26;
  return std::min(table_size, spec.size);
}

// Returns a uniform random number in [0, 1).
double draw_fraction(const bench::Random& random, std::size_t i) {
  return static_cast<double>(random.bits(i) >> 11) * 0x1p-53;
}

// Maps [0, 1] monotonically to the keys. If `is_skewed`, every bit length is equally likely, so small keys recur.
unsigned convert_to_key(double fraction, bool is_skewed) {
  return static_cast<unsigned>(std::min<double>(is_skewed ? std::exp2(32 * fraction) : 0x1p32 * fraction, UINT_MAX));
}

// Returns `size` independent random keys in ascending order. Sorted uniform numbers have the distribution of the
// normalized prefix sums of exponential ones, so no sort is needed.
std::vector<unsigned> make_table(const bench::Random& random, std::size_t size, bool is_skewed) {
  // The gaps are integers, so that their prefix sums are exact and ascending.
  const auto draw_gap = [&](std::size_t i) {
    return 1 + static_cast<long long>(-0x1p24 * std::log(1 - draw_fraction(random, i)));
  };
  long long total = 0;
#pragma omp parallel for reduction(+ : total)
  for (std::size_t i = 0; i <= size; ++i) total += draw_gap(i);
  std::vector<unsigned> table(size);
  reference::for_each_prefix(size, 0LL, draw_gap, [&](std::size_t i, long long /*exclusive_sum*/, long long sum) {
    table[i] = convert_to_key(static_cast<double>(sum) / static_cast<double>(total), is_skewed);
  });
  return table;
}

// Returns the distribution of the table. It calls make_table() on its first use, because most cases are created only
// for their sizes.
bench::Distribution<unsigned> make_table_distribution(std::size_t size, bool is_skewed) {
  struct LazyTable {
    std::once_flag once;
    std::vector<unsigned> keys;
  };
  return [=, table = std::make_shared<LazyTable>()](const bench::Random& random, std::size_t i) {
    std::call_once(table->once, [&] { table->keys = make_table(random, size, is_skewed); });
    return table->keys[i];
  };
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  const std::size_t table_size = choose_table_size(spec);
  const bool is_skewed = spec.input.ends_with("skewed");
  const auto draw_query = [=](const bench::Random& random, std::size_t i) {
    return convert_to_key(draw_fraction(random, i), is_skewed);
  };
  bench::Case test_case = bench::make_case(
      spec, search_table, bench::Input<unsigned>{"table", table_size, make_table_distribution(table_size, is_skewed)},
      bench::Input<unsigned>{"queries", n, draw_query}, bench::Output<unsigned>{"out", n},
      bench::Value{"table_size", table_size}, bench::Value{"n", n});
  test_case.temporary_bytes = 5 * n * sizeof(unsigned);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "permutation",
    .name = "lower_bound",
    .summary = "for each query, the number of elements of a sorted table that are less than it",
    .order = 54,
    .default_dtype = "u32",
    .make_case = {make_case},
    .other_inputs = {"skewed", "table-2^20", "table-2^20-skewed", "table-2^26", "table-2^26-skewed"},
    .largest_size = INT_MAX,
    .example = {4, {{"table", {2, 5, 5, 8}}, {"queries", {5, 9, 0, 6}}}, {{"out", {1, 4, 0, 3}}}},
    .exercise = {.inputs = {"table-2^20"}, .largest_size = 1'200'007, .extra_ulps = 0},
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            bench::kKernel,
            bench::kThrust,
            bench::kCub,
            {.name = "cub-sort",
             .description = "radix-sort the queries by their high bits, search, then scatter",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
