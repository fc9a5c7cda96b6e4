#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "lib/device/search.cuh"
#include "lib/testing/testing.cuh"
#include "reference/search.h"

namespace prim::testing {
namespace {

enum class TableDistribution : std::uint8_t { kUniform, kExponential, kClustered, kFewValues, kEqual };
constexpr std::array kTableDistributions{TableDistribution::kUniform, TableDistribution::kExponential,
                                         TableDistribution::kClustered, TableDistribution::kFewValues,
                                         TableDistribution::kEqual};

std::vector<unsigned> generate_search_keys(std::size_t size, TableDistribution distribution,
                                           std::mt19937_64& random_engine) {
  std::vector<unsigned> keys(size);
  for (unsigned& key : keys) {
    const auto bits = static_cast<unsigned>(random_engine());
    const std::array candidates{bits, bits >> random_engine() % 32, bits & 0xe00000ffU, bits % 5 * 1000, 7U};
    key = candidates.at(static_cast<std::size_t>(distribution));
  }
  return keys;
}

// A sorted table, and queries from its distribution that also include the extreme values and the table's own ends.
struct SearchCase {
  SearchCase(std::size_t table_size, std::size_t n, TableDistribution distribution, std::mt19937_64& random_engine)
      : table(generate_search_keys(table_size, distribution, random_engine)),
        queries(generate_search_keys(n, distribution, random_engine)) {
    std::ranges::sort(table);
    if (table.empty() || n == 0) return;
    for (const unsigned query : {0U, ~0U, table.front(), table.back(), table.back() + 1})
      queries[random_engine() % n] = query;
  }

  [[nodiscard]] std::vector<unsigned> compute_lower_bounds() const {
    std::vector<unsigned> bounds(queries.size());
    reference::lower_bound(table.data(), queries.data(), bounds.data(), table.size(), queries.size());
    return bounds;
  }

  std::vector<unsigned> table;
  std::vector<unsigned> queries;
};

TEST(Search, LowerBoundMatchesReferenceInPlace) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  constexpr std::array<std::size_t, 7> kQueryCounts{0, 1, 33, 127, 129, 1025, 5001};
  for (const std::size_t table_size : {0U, 1U, 2U, 3U, 31U, 511U, 512U, 513U, 1025U, 4096U, 70'001U}) {
    for (const TableDistribution distribution : kTableDistributions) {
      const std::size_t n = kQueryCounts.at(random_engine() % kQueryCounts.size());
      SCOPED_TRACE(::testing::Message() << "table_size = " << table_size << ", n = " << n);
      const SearchCase search(table_size, n, distribution, random_engine);
      const DeviceArray queries(search.queries, random_engine() % 4);
      prim::lower_bound(DeviceArray(search.table, random_engine() % 4).data(), queries.data(), queries.data(),
                        table_size, n);
      EXPECT_TRUE(is_bitwise_equal(queries.read_elements(), search.compute_lower_bounds()));
    }
  }
}

// Runs lower_bound on a device with two SMs, with thresholds that allow the partitioned path at any size, and with
// scratch of `missing_bytes` less than the planned size. Returns whether the queries were partitioned.
template <class Table, class Query, class Bound, class IsBefore>
bool search_with_partitioned_path(Table table, std::size_t table_size, Query* queries, Bound* out, std::size_t n,
                                  IsBefore is_before, std::size_t missing_bytes = 0) {
  using namespace detail;
  const DeviceProperties device{2, 16 << 10, query_current_device().block_shared_bytes};
  const PartitionedSearchThresholds thresholds{.query_count = 0, .table_bytes = 0};
  const SearchPlan<ValueType<Table>, Query> plan(table_size, n, device, thresholds);
  const std::vector initial_scratch(plan.layout.total_bytes - missing_bytes, std::byte{0xff});
  const DeviceArray scratch(initial_scratch);
  dispatch_search(SearchInput<ViewType<Table>, ViewType<Query*>, IsBefore>{make_view(table), make_view(queries),
                                                                           table_size, n, is_before},
                  make_view(out), {nullptr, {scratch.data(), initial_scratch.size()}}, device, thresholds);
  // The run offsets are at the end of the scratch, and only the partitioned path writes them.
  return scratch.read_element(initial_scratch.size() - 1) != std::byte{0xff};
}

// Expects correct lower bounds for `search`, and returns whether the queries were partitioned.
bool expect_lower_bounds(const SearchCase& search, std::size_t offset = 0, std::size_t missing_bytes = 0) {
  const DeviceArray queries(search.queries, offset);
  const bool is_partitioned = search_with_partitioned_path(DeviceArray(search.table).data(), search.table.size(),
                                                           queries.data(), queries.data(), search.queries.size(),
                                                           detail::IsBeforeLowerBound<Less>{}, missing_bytes);
  EXPECT_TRUE(is_bitwise_equal(queries.read_elements(), search.compute_lower_bounds()));
  return is_partitioned;
}

TEST(Search, PartitionedPathMatchesReference) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  EXPECT_TRUE(expect_lower_bounds({1 << 16, 1 << 14, TableDistribution::kUniform, random_engine}));
  EXPECT_TRUE(expect_lower_bounds({50'001, 35'003, TableDistribution::kExponential, random_engine}));
  EXPECT_TRUE(expect_lower_bounds({129, 17'001, TableDistribution::kClustered, random_engine}, 1));

  // A tile of equal queries has one run that fills it, and its other runs are empty.
  SearchCase partly_equal(9'000, 81'920, TableDistribution::kUniform, random_engine);
  std::fill_n(partly_equal.queries.begin(), 16'384, partly_equal.table[1234]);
  EXPECT_TRUE(expect_lower_bounds(partly_equal));
}

TEST(Search, SortedQueriesOrUndersizedScratchSelectDirectPath) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  SearchCase search(30'000, 20'001, TableDistribution::kUniform, random_engine);
  EXPECT_FALSE(expect_lower_bounds(search, 0, 1));
  std::ranges::sort(search.queries);
  EXPECT_FALSE(expect_lower_bounds(search));
}

TEST(Search, UnsortedTableGivesBoundsWithinTheTable) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  SearchCase search(10'001, 5'000, TableDistribution::kUniform, random_engine);
  std::ranges::shuffle(search.table, random_engine);
  const DeviceArray queries(search.queries);
  search_with_partitioned_path(DeviceArray(search.table).data(), search.table.size(), queries.data(), queries.data(),
                               search.queries.size(), detail::IsBeforeLowerBound<Less>{});
  EXPECT_LE(std::ranges::max(queries.read_elements()), search.table.size());
}

// Orders a table of nonempty ranges by descending `begin`, and counts its calls on padding, which is zero.
struct IsAboveRangeBegin {
  unsigned* invalid_call_count;

  __device__ bool operator()(double query, const IndexRange& range) const {
    if (query == 0 || range.end == 0) atomicAdd(invalid_call_count, 1U);
    return query > range.begin;
  }
};

TEST(Search, UpperBoundSupportsAViewAndAComparatorOfTwoTypes) {
  constexpr std::size_t kTableSize = 20'000;
  Trial trial{9'001, std::mt19937_64(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)))};
  std::vector<unsigned> keys(kTableSize);
  for (std::size_t i = 0; i < kTableSize; ++i) keys[i] = static_cast<unsigned>((kTableSize - i) / 3 + 1);
  const auto host_queries =
      trial.generate_values<double>([&] { return static_cast<double>(trial.random_engine() % 14'000 + 1) / 2; });
  std::vector<long long> expected(trial.n);
  reference::upper_bound(keys.data(), host_queries.data(), expected.data(), kTableSize, trial.n, std::greater<>{});

  const DeviceArray device_keys(keys);
  const DeviceArray queries(host_queries);
  const DeviceArray invalid_call_count(std::vector{0U});
  const auto table = transformed(device_keys.data(), MakeUnitRange{});
  const IsAboveRangeBegin less{invalid_call_count.data()};
  const DeviceArray<long long> direct_out(trial.n), partitioned_out(trial.n);
  prim::upper_bound(table, queries.data(), direct_out.data(), kTableSize, trial.n, less);
  EXPECT_TRUE(search_with_partitioned_path(table, kTableSize, queries.data(), partitioned_out.data(), trial.n,
                                           detail::IsBeforeUpperBound<IsAboveRangeBegin>{less}));
  EXPECT_TRUE(is_bitwise_equal(direct_out.read_elements(), expected));
  EXPECT_TRUE(is_bitwise_equal(partitioned_out.read_elements(), expected));
  EXPECT_EQ(invalid_call_count.read_element(0), 0U);
}

struct WideSearchKey {
  unsigned key;
  std::array<unsigned, 15> payload;
};

struct HasLesserWideKey {
  __device__ bool operator()(const WideSearchKey& left, const WideSearchKey& right) const {
    return left.key < right.key;
  }
};

TEST(Search, SupportsElementsOfTheMaximumSize) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  const SearchCase search(3'001, 1'025, TableDistribution::kClustered, random_engine);
  const auto widen_keys = [](const std::vector<unsigned>& keys) {
    std::vector<WideSearchKey> wide_keys(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) wide_keys[i].key = keys[i];
    return DeviceArray(wide_keys);
  };
  const DeviceArray<unsigned> out(search.queries.size());
  prim::lower_bound(widen_keys(search.table).data(), widen_keys(search.queries).data(), out.data(), search.table.size(),
                    search.queries.size(), HasLesserWideKey{});
  EXPECT_TRUE(is_bitwise_equal(out.read_elements(), search.compute_lower_bounds()));
}

// The host compiler cannot deduce the result of this call operator.
struct ComputeSquare {
  __device__ auto operator()(std::size_t index) const { return index * index; }
};

TEST(Search, SupportsAComputedTableBeyond32BitIndices) {
  constexpr std::size_t kTableSize = std::size_t{1} << 32;
  const DeviceArray roots(std::vector<std::size_t>{0, 1, 65'537, kTableSize - 1});
  const DeviceArray<std::size_t> out(4);
  prim::upper_bound(transformed(counting(), ComputeSquare{}), transformed(roots.data(), ComputeSquare{}), out.data(),
                    kTableSize, 4);
  EXPECT_EQ(out.read_elements(), (std::vector<std::size_t>{1, 2, 65'538, kTableSize}));
}

TEST(Search, ThrowsIfABoundCouldOverflowTheOutput) {
  const DeviceArray<unsigned> keys(1);
  EXPECT_THROW(prim::lower_bound(keys.data(), keys.data(), keys.data(), std::size_t{1} << 32, 1), Error);
}

}  // namespace
}  // namespace prim::testing
