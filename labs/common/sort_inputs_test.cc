#include "labs/common/sort_inputs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <set>

namespace problems {
namespace {

constexpr std::size_t kKeyCount = 100'003;

template <class Key>
std::vector<Key> generate_keys(std::string_view input_name, std::size_t n = kKeyCount) {
  const bench::Distribution<Key> distribution = make_key_distribution<Key>(input_name, n);
  const bench::Random random(n, "keys");
  std::vector<Key> keys(n);
  for (std::size_t i = 0; i < n; ++i) keys[i] = distribution(random, i);
  return keys;
}

// Returns the relative frequency of each distinct value in `keys`, in descending order.
std::vector<double> compute_frequencies(const std::vector<unsigned>& keys) {
  std::map<unsigned, double> frequency_by_key;
  for (const unsigned key : keys) frequency_by_key[key] += 1.0 / kKeyCount;
  std::vector<double> frequencies;
  frequencies.reserve(frequency_by_key.size());
  for (const auto& [key, frequency] : frequency_by_key) frequencies.push_back(frequency);
  std::ranges::sort(frequencies, std::greater{});
  return frequencies;
}

template <class Key>
class SortInputsByKeyType : public ::testing::Test {};
using KeyTypes = ::testing::Types<signed char, unsigned char, short, int, unsigned, long long, float, double>;
TYPED_TEST_SUITE(SortInputsByKeyType, KeyTypes);

TYPED_TEST(SortInputsByKeyType, SortedAscendsOverFullRangeAndReversedDescends) {
  for (std::size_t n = 1; n < kKeyCount; n = 3 * n + 1) {
    EXPECT_TRUE(std::ranges::is_sorted(generate_keys<TypeParam>("sorted", n))) << n;
    EXPECT_TRUE(std::ranges::is_sorted(generate_keys<TypeParam>("reversed", n), std::greater{})) << n;
  }
  const auto [min_key, max_key] = std::ranges::minmax(generate_keys<TypeParam>("uniform", 100));
  EXPECT_LE(generate_keys<TypeParam>("sorted").front(), min_key);
  EXPECT_GE(generate_keys<TypeParam>("sorted").back(), max_key);
}

TYPED_TEST(SortInputsByKeyType, LowBitsUsesExactlyTheLowSixteenBits) {
  std::uint64_t used_bits = 0;
  for (const TypeParam key : generate_keys<TypeParam>("low-bits")) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof key);
    used_bits |= bits;
  }
  EXPECT_EQ(used_bits, sizeof(TypeParam) == 1 ? 0xffU : 0xffffU);
}

TEST(SortInputs, EachInputNameGeneratesDistinctKeys) {
  std::set<std::vector<float>> distinct_arrays{generate_keys<float>("uniform", 1000)};
  for (const auto& names : {kSortInputs, kFloatSortInputs}) {
    for (const std::string_view name : names) {
      EXPECT_TRUE(distinct_arrays.insert(generate_keys<float>(name, 1000)).second) << name;
    }
  }
}

TEST(SortInputs, NearlySortedHasOnePercentDescents) {
  const auto keys = generate_keys<unsigned>("nearly-sorted");
  const double descent_count =
      std::transform_reduce(keys.begin() + 1, keys.end(), keys.begin(), 0.0, std::plus{}, std::less{});
  EXPECT_NEAR(descent_count / kKeyCount, 0.01, 0.002);
}

TEST(SortInputs, KeyFrequenciesMatchDistribution) {
  EXPECT_EQ(compute_frequencies(generate_keys<unsigned>("equal")).size(), 1U);
  const auto half_equal_frequencies = compute_frequencies(generate_keys<unsigned>("half-equal"));
  EXPECT_NEAR(half_equal_frequencies[0], 0.5, 0.01);
  EXPECT_LT(half_equal_frequencies[1], 3.5 / kKeyCount);
  const auto zipf_frequencies = compute_frequencies(generate_keys<unsigned>("zipf"));
  for (const std::size_t rank : {1U, 2U, 10U}) {
    EXPECT_NEAR(zipf_frequencies[rank - 1] * std::log(kKeyCount) / std::log1p(1.0 / static_cast<double>(rank)), 1, 0.1)
        << rank;
  }
}

TEST(SortInputs, DuplicatesAndClustersHaveTheDocumentedValueCounts) {
  const auto generate_distinct_keys = [](std::string_view input_name) {
    auto keys = generate_keys<std::uint64_t>(input_name, 1'000'000);
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    return keys;
  };
  // With 10 keys per value, a fraction e^-10 of the values is absent.
  EXPECT_NEAR(static_cast<double>(generate_distinct_keys("duplicates").size()), 100'000, 20);

  const auto clustered_keys = generate_distinct_keys("clusters");
  std::vector<std::uint64_t> first_keys{clustered_keys[0]};
  std::uint64_t max_offset = 0;
  for (const std::uint64_t key : clustered_keys) {
    if (key - first_keys.back() > 1000) first_keys.push_back(key);
    max_offset = std::max(max_offset, key - first_keys.back());
  }
  EXPECT_EQ(first_keys.size(), 20'000U);
  EXPECT_EQ(max_offset, 63U);
}

TEST(SortInputs, FloatMomentsMatchDistribution) {
  const auto compute_moment = [](const std::vector<float>& keys, int power) {
    return std::transform_reduce(keys.begin(), keys.end(), 0.0, std::plus{},
                                 [&](float key) { return std::pow(key, power) / kKeyCount; });
  };
  const auto normal_keys = generate_keys<float>("normal");
  EXPECT_NEAR(compute_moment(normal_keys, 1), 0, 0.02);
  EXPECT_NEAR(compute_moment(normal_keys, 2), 1, 0.02);
  EXPECT_NEAR(compute_moment(normal_keys, 4), 3, 0.15);
  const auto unit_keys = generate_keys<float>("unit");
  EXPECT_NEAR(compute_moment(unit_keys, 1), 0.5, 0.01);
  EXPECT_TRUE(std::ranges::all_of(unit_keys, [](float key) { return 0 <= key && key < 1; }));
}

}  // namespace
}  // namespace problems
