#include <algorithm>
#include <array>
#include <numeric>

#include "lib/device/merge.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// Returns the stable merge of two adjacent sorted ranges, `items`, which is their stable sort.
template <class T, class Compare>
std::vector<T> compute_expected_merge(std::vector<T> items, Compare less) {
  std::stable_sort(items.begin(), items.end(), less);
  return items;
}

// Sorts the first `a_size` of `items`, and the rest, separately.
template <class T, class Compare>
void sort_merge_inputs(std::vector<T>& items, std::size_t a_size, Compare less) {
  std::stable_sort(items.data(), items.data() + a_size, less);
  std::stable_sort(items.data() + a_size, items.data() + items.size(), less);
}

// Merges the first `a_size` of `items` with the rest on a device with one SM, so that small inputs have several waves.
template <class T, class Compare>
std::vector<T> merge_on_one_sm(const std::vector<T>& items, std::size_t a_size, Compare less, Trial& trial) {
  using namespace detail;
  const DeviceProperties device{1, 0, 0};
  const DeviceArray a(std::vector(items.data(), items.data() + a_size), trial.generate_offset());
  const DeviceArray b(std::vector(items.data() + a_size, items.data() + items.size()), trial.generate_offset());
  const DeviceArray<T> out(items.size(), trial.generate_offset());
  const std::size_t bytes = MergePlan<T>(items.size(), device).scratch_bytes();
  const DeviceArray<std::byte> scratch(bytes);
  dispatch_merge(make_view(a.data()), make_view(b.data()), make_view(out.data()), a_size, items.size() - a_size, less,
                 {nullptr, {scratch.data(), bytes}}, device);
  return out.read_elements();
}

template <class T>
class MergeTypedTest : public ::testing::Test {};
using MergeTypes = ::testing::Types<signed char, unsigned, long long>;
TYPED_TEST_SUITE(MergeTypedTest, MergeTypes);

TYPED_TEST(MergeTypedTest, MatchesReference) {
  for_each_test_size([](Trial& trial) {
    trial.n = std::min<std::size_t>(trial.n, 100'003);
    auto items = trial.generate_arbitrary_values<TypeParam>();
    const std::size_t a_size = trial.random_engine() % (trial.n + 1);
    sort_merge_inputs(items, a_size, Less{});
    EXPECT_TRUE(is_bitwise_equal(merge_on_one_sm(items, a_size, Less{}, trial), compute_expected_merge(items, Less{})));
  });
}

TEST(Merge, SupportsEmptyAndDisjointInputs) {
  Trial trial{50'000, std::mt19937_64(1)};
  std::vector<unsigned> expected(trial.n);
  std::iota(expected.begin(), expected.end(), 0U);
  for (const std::size_t a_size : {0U, 1U, 20'000U, 50'000U}) {
    EXPECT_TRUE(is_bitwise_equal(merge_on_one_sm(expected, a_size, Less{}, trial), expected));
    std::vector rotated = expected;
    std::rotate(rotated.data(), rotated.data() + trial.n - a_size, rotated.data() + trial.n);
    EXPECT_TRUE(is_bitwise_equal(merge_on_one_sm(rotated, a_size, Less{}, trial), expected));
  }
}

TEST(Merge, UnsortedInputsGiveOnlyTheirOwnElements) {
  Trial trial{70'001, std::mt19937_64(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)))};
  const auto items =
      trial.generate_values<unsigned>([&] { return static_cast<unsigned>(trial.random_engine() % 1000); });
  EXPECT_LT(std::ranges::max(merge_on_one_sm(items, 30'000, Less{}, trial)), 1000U);
}

// An element of the maximum size. `position` is 0 only in padding.
struct MergeRecord {
  std::uint64_t key;
  std::uint64_t position;
  std::array<std::uint64_t, 6> payload;
};

struct HasGreaterKey {
  unsigned* compared_padding = nullptr;

  __host__ __device__ bool operator()(const MergeRecord& left, const MergeRecord& right) const {
    if (compared_padding != nullptr && (left.position == 0 || right.position == 0)) *compared_padding = 1;
    return left.key > right.key;
  }
};

TEST(Merge, IsStableAndNeverComparesPadding) {
  Trial trial{5'003, std::mt19937_64(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)))};
  const DeviceArray compared_padding(std::vector{0U});
  for (const unsigned key_count : {1U, 7U, 1000U}) {
    std::uint64_t position = 0;
    auto items = trial.generate_values<MergeRecord>(
        [&] { return MergeRecord{trial.random_engine() % key_count, ++position, {trial.random_engine()}}; });
    sort_merge_inputs(items, 2'000, HasGreaterKey{});
    EXPECT_TRUE(is_bitwise_equal(merge_on_one_sm(items, 2'000, HasGreaterKey{compared_padding.data()}, trial),
                                 compute_expected_merge(items, HasGreaterKey{})));
  }
  EXPECT_EQ(compared_padding.read_element(0), 0U);
}

struct HasLesserFirstColumn {
  template <class Row>
  __host__ __device__ bool operator()(const Row& left, const Row& right) const {
    return cuda::std::get<0>(left) < cuda::std::get<0>(right);
  }
};

TEST(Merge, MergesPairsThroughZipViews) {
  const DeviceArray a(std::vector{1.0F, 3.0F, 3.0F}), b(std::vector{0.0F, 3.0F});
  const DeviceArray<float> keys(5);
  const DeviceArray<int> values(5);
  prim::merge(zip(a.data(), counting(0)), zip(b.data(), constant(-1)), zip(keys.data(), values.data()), 3, 2,
              HasLesserFirstColumn{});
  EXPECT_EQ(keys.read_elements(), (std::vector{0.0F, 1.0F, 3.0F, 3.0F, 3.0F}));
  EXPECT_EQ(values.read_elements(), (std::vector{-1, 0, 1, 2, -1}));
}

TEST(Merge, ComparesInTheCommonTypeOfItsInputs) {
  const DeviceArray b(std::vector{0.5, 1.5});
  const DeviceArray<double> out(5);
  prim::merge(counting(0), b.data(), out.data(), 3, 2);
  EXPECT_EQ(out.read_elements(), (std::vector{0.0, 0.5, 1.0, 1.5, 2.0}));
}

}  // namespace
}  // namespace prim::testing
