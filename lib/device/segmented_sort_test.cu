#include <algorithm>
#include <span>
#include <utility>

#include "lib/device/segmented_sort.cuh"
#include "lib/testing/segments.cuh"
#include "lib/testing/sorting.cuh"

namespace prim::testing {
namespace {

// Each policy is also correct outside the sizes for which it is selected, so the tests use sizes that the emulator can
// run.
template <template <class, class> class PolicyTemplate, class KeyType, class Value>
struct SegmentedSortChecker {
  using Key = KeyType;
  using Bits = detail::KeyBits<Key>;
  using Policy = PolicyTemplate<Bits, Value>;
  static constexpr unsigned kTileItems = Policy::ShortSegmentShape::kTileItems;
  static constexpr unsigned kMaxOneRoundSize = 16'000;

  // Plans the sort for one SM, so that each grid-stride loop has several iterations.
  static void expect_sorted_segments(Trial& trial, const std::vector<Key>& keys, const std::vector<unsigned>& offsets,
                                     detail::DeviceProperties device = detail::query_current_device()) {
    using Sort = detail::SegmentedSort<Policy, Bits, Value>;
    if (!detail::query_current_device().fits_shared_memory(Sort::kSharedBytes))
      GTEST_SKIP() << "kSharedBytes = " << Sort::kSharedBytes << " is too large";
    device.sm_count = 1;
    const Sort sort(trial.n, offsets.size() - 1, device, kMaxOneRoundSize);
    const DeviceArray<unsigned> device_offsets(offsets, trial.generate_offset());
    const DeviceArray<std::byte> scratch(std::vector(sort.scratch_bytes(), std::byte{0xff}));
    expect_stable_sort<Value>(trial, keys, offsets, [&](Key* device_keys, Value* values, Order order) {
      sort.enqueue_sort(device_keys, values, detail::make_view(device_offsets.data()), order,
                        {nullptr, std::span(scratch.data(), sort.scratch_bytes())});
    });
  }
};

template <class Checker>
class SegmentedSortTest : public ::testing::Test {
 protected:
  Trial make_trial(std::size_t n) { return {n, std::mt19937_64(random_engine_())}; }

  static void expect_sorted_distribution(Trial& trial, KeyDistribution distribution,
                                         const std::vector<unsigned>& offsets) {
    SCOPED_TRACE(::testing::Message() << "distribution = " << static_cast<int>(distribution));
    Checker::expect_sorted_segments(trial, generate_keys<typename Checker::Key>(trial, distribution), offsets);
  }

 private:
  std::mt19937_64 random_engine_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

using LargeKeyChecker = SegmentedSortChecker<detail::LargeSegmentedSortPolicy, float, detail::NoValue>;
using LargePairChecker = SegmentedSortChecker<detail::LargeSegmentedSortPolicy, double, int>;
using SegmentedSortCheckers =
    ::testing::Types<LargeKeyChecker, LargePairChecker,
                     SegmentedSortChecker<detail::SmallSegmentedSortPolicy, float, detail::NoValue>,
                     SegmentedSortChecker<detail::SmallSegmentedSortPolicy, signed char, IndexRange>>;
TYPED_TEST_SUITE(SegmentedSortTest, SegmentedSortCheckers);

TYPED_TEST(SegmentedSortTest, SkewedLengthsMatchStableSort) {
  for_each_segmentation([](Trial& trial, const std::vector<unsigned>& offsets) {
    if (trial.n == 0) return;
    TestFixture::expect_sorted_distribution(trial, kKeyDistributions[trial.random_engine() % kKeyDistributions.size()],
                                            offsets);
  });
}

// The lengths select odd-even phases alone, bins, and, for repeated keys, the merge sort.
TYPED_TEST(SegmentedSortTest, EachKeyDistributionMatchesStableSortWithinOneTile) {
  for (const KeyDistribution distribution : kKeyDistributions) {
    for (const std::size_t max_length : {20U, 64U, 2000U}) {
      Trial trial = this->make_trial(2500);
      this->expect_sorted_distribution(trial, distribution, generate_skewed_offsets(trial, max_length));
    }
  }
}

TYPED_TEST(SegmentedSortTest, SupportsLengthsAroundTileSizeAndPreservesUncoveredKeys) {
  constexpr unsigned kTile = TypeParam::kTileItems;
  Trial trial = this->make_trial(4 * kTile + 200);
  this->expect_sorted_distribution(trial, KeyDistribution::kUniform,
                                   {7, 40, kTile + 40, 2 * kTile + 41, 3 * kTile + 40});
  trial.n = kTile;
  this->expect_sorted_distribution(trial, KeyDistribution::kZipf, {0, kTile});
  this->expect_sorted_distribution(trial, KeyDistribution::kUniform, {5, 5, 5});
}

TYPED_TEST(SegmentedSortTest, SupportsManyMoreSegmentsThanKeys) {
  Trial trial = this->make_trial(1000);
  std::vector<unsigned> offsets(detail::kMaxSegmentsPerItem * TypeParam::kTileItems + 2);
  for (unsigned& offset : offsets) offset = static_cast<unsigned>(trial.random_engine() % 28 * 37);
  std::sort(offsets.begin(), offsets.end());
  this->expect_sorted_distribution(trial, KeyDistribution::kUniform, offsets);
}

// With a partition pass, only the last segment exceeds kMaxOneRoundSize.
TYPED_TEST(SegmentedSortTest, SeveralLongSegmentsMatchStableSort) {
  for (const auto distribution :
       {KeyDistribution::kUniform, KeyDistribution::kHalfEqual, KeyDistribution::kSpecialValues}) {
    Trial trial = this->make_trial(47'000);
    this->expect_sorted_distribution(trial, distribution, {3, 7003, 7100, 23'000, 23'000, 30'001, 46'002});
  }
}

TEST(SegmentedSort, RadixSortReplacesPartitionPassWith48KiBOfSharedMemory) {
  Trial trial{20'000, std::mt19937_64(1)};
  LargePairChecker::expect_sorted_segments(trial, generate_keys<double>(trial, KeyDistribution::kSpecialValues),
                                           {1, 9000, 9100, 20'000}, {1, 1 << 20, 48 << 10});
}

TEST(SegmentedSort, AdversarialSampleSendsOverflowBucketToRadixSort) {
  constexpr unsigned kSize = 12'000;
  constexpr unsigned kCapacity = detail::PartitionedSegmentSort<std::uint64_t, int>::kCapacity;
  Trial trial{kSize, std::mt19937_64(1)};
  auto keys = trial.generate_values<double>([&] { return static_cast<double>(1000 + trial.random_engine() % 3); });
  const detail::StratifiedSampler sampler(kSize, detail::compute_sample_spacing(kSize, kCapacity),
                                          detail::SmallTileSortShape::kCapacity);
  for (unsigned i = 0; i < sampler.sample_count(); ++i) keys[sampler.get_key_index(i)] = i % 100;
  LargePairChecker::expect_sorted_segments(trial, keys, {0, kSize});
}

template <class Checker, class Key = Checker::Key>
void expect_sorted_finite_keys() {
  Trial trial{3000, std::mt19937_64(2)};
  std::normal_distribution<Key> normal;
  for (const Key scale : {Key{1}, Key{1e-40F}, Key{5e37F}, Key{0}}) {
    const auto keys = trial.generate_values<Key>([&] { return scale * normal(trial.random_engine); });
    Checker::expect_sorted_segments(trial, keys, generate_skewed_offsets(trial, 500));
  }
}

TEST(SegmentedSort, InterpolatesFiniteKeysOfEveryMagnitude) {
  expect_sorted_finite_keys<LargeKeyChecker>();
  expect_sorted_finite_keys<LargePairChecker>();
}

TEST(SegmentedSort, SortsKeysOnEitherSideOfThePolicyThreshold) {
  for (const std::size_t n :
       {std::size_t{2}, std::size_t{9000}, detail::SmallSegmentedSortPolicy<unsigned, detail::NoValue>::kMaxSize + 1}) {
    Trial trial{n, std::mt19937_64(n)};
    const auto offsets = generate_skewed_offsets(trial, 9000);
    const DeviceArray<unsigned> device_offsets(offsets);
    const std::size_t scratch_bytes = segmented_sort_scratch_bytes<float>(n, offsets.size() - 1);
    const DeviceArray<std::byte> scratch(scratch_bytes);
    expect_stable_sort<detail::NoValue>(trial, trial.generate_arbitrary_values<float>(), offsets,
                                        [&](float* keys, detail::NoValue* /*values*/, Order order) {
                                          segmented_sort_keys(keys, device_offsets.data(), n, offsets.size() - 1, order,
                                                              {nullptr, std::span(scratch.data(), scratch_bytes)});
                                        });
  }
}

TEST(SegmentedSort, PairsAreStableAndEmptyInputsAreUnchanged) {
  const DeviceArray<double> keys(std::vector{2.0, 0.0, -0.0, 5.0, 4.0, 4.0, 1.0});
  const DeviceArray<int> values(std::vector{0, 1, 2, 3, 4, 5, 6});
  const DeviceArray<unsigned> offsets(std::vector<unsigned>{0, 0, 3, 6});
  segmented_sort_pairs(keys.data(), values.data(), offsets.data(), 7, 0);
  segmented_sort_pairs(keys.data(), values.data(), offsets.data(), 0, 1);
  EXPECT_EQ(values.read_elements(), (std::vector{0, 1, 2, 3, 4, 5, 6}));
  segmented_sort_pairs(keys.data(), values.data(), offsets.data(), 7, 3);
  EXPECT_EQ(values.read_elements(), (std::vector{1, 2, 0, 4, 5, 3, 6}));
}

// The first offsets fit in one tile. The others define overlapping long segments.
TEST(SegmentedSort, InvalidOffsetsWriteOnlyWithinTheKeys) {
  constexpr float kGuard = -1;
  for (const auto& [n, offsets] :
       {std::pair{5000U, std::vector<unsigned>{10, 4000, 3, ~0U, 9000, 70, 10'000}},
        std::pair{40'000U, std::vector<unsigned>{0, 0, 30'000, 7000, 7000, 90'000, 15'000, ~0U}}}) {
    Trial trial{n, std::mt19937_64(3)};
    auto keys = trial.generate_values<float>([&] { return static_cast<float>(trial.random_engine() % 1000); });
    keys.resize(3 * trial.n, kGuard);
    const DeviceArray<float> device_keys(keys);
    const DeviceArray<unsigned> device_offsets(offsets);
    segmented_sort_keys(device_keys.data(), device_offsets.data(), n, offsets.size() - 1);
    EXPECT_EQ(device_keys.read_elements(n, 2 * trial.n), std::vector(2 * trial.n, kGuard));
  }
}

TEST(SegmentedSort, ThrowsIfOffsetsOrScratchAreTooSmall) {
  const DeviceArray<float> keys(10'000);
  const DeviceArray<unsigned> offsets(std::vector<unsigned>{0, 10'000});
  const DeviceArray<std::byte> scratch(256);
  EXPECT_THROW(segmented_sort_keys(keys.data(), std::span(offsets.data(), 2), 10'000, 2), Error);
  EXPECT_THROW(segmented_sort_keys(keys.data(), offsets.data(), 10'000, 1, Order::kAscending,
                                   {nullptr, std::span(scratch.data(), 256)}),
               Error);
}

template <class Key, class Value>
void expect_bounded_segmented_scratch_size(std::size_t bytes_per_item) {
  std::size_t previous_bytes = 0;
  for (std::size_t n = 1; n < std::size_t{1} << 34; n += n / 64 + 1) {
    const std::size_t scratch_bytes = segmented_sort_scratch_bytes<Key, Value>(n, n);
    ASSERT_LE(scratch_bytes, n * (bytes_per_item * 5 / 2 + 2) + 4096) << "n = " << n;
    ASSERT_GE(scratch_bytes, std::exchange(previous_bytes, scratch_bytes)) << "n = " << n;
  }
}

TEST(SegmentedSort, ScratchSizeIsMonotonicAndLinearInTheInput) {
  expect_bounded_segmented_scratch_size<char, detail::NoValue>(1);
  expect_bounded_segmented_scratch_size<int, detail::NoValue>(4);
  expect_bounded_segmented_scratch_size<double, detail::NoValue>(8);
  expect_bounded_segmented_scratch_size<int, char>(5);
  expect_bounded_segmented_scratch_size<double, int>(12);
}

}  // namespace
}  // namespace prim::testing
