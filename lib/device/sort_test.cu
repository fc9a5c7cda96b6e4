#include <limits>
#include <span>
#include <utility>

#include "lib/device/sort.cuh"
#include "lib/testing/sorting.cuh"

namespace prim::testing {
namespace {

using detail::KeyBits;
using detail::NoValue;

template <class Key, class Value>
void expect_sorted_output() {
  for_each_test_size([](Trial& trial) {
    const auto keys = generate_keys<Key>(trial, kKeyDistributions[trial.random_engine() % kKeyDistributions.size()]);
    expect_stable_sort<Value>(trial, keys, [&](Key* device_keys, [[maybe_unused]] Value* values, Order order) {
      if constexpr (detail::kHasValues<Value>) {
        sort_pairs(device_keys, values, trial.n, order);
      } else {
        sort_keys(device_keys, trial.n, order);
      }
    });
  });
}

template <class Key>
class SortKeyTypeTest : public ::testing::Test {};
TYPED_TEST_SUITE(SortKeyTypeTest, AllTypes);

TYPED_TEST(SortKeyTypeTest, KeysMatchAStableSortInEitherOrder) { expect_sorted_output<TypeParam, NoValue>(); }

TEST(SortPairs, IsStable) { expect_sorted_output<float, int>(); }
TEST(SortPairs, SupportsMaxStagedValueSize) { expect_sorted_output<double, long long>(); }
TEST(SortPairs, SupportsNarrowKeys) { expect_sorted_output<short, int>(); }
TEST(SortPairs, SupportsValuesLargerThanKeys) { expect_sorted_output<signed char, IndexRange>(); }

TEST(SortPairs, RunsWith48KiBOfSharedMemory) {
  Trial trial{9001, std::mt19937_64(1)};
  expect_stable_sort<int>(trial, trial.generate_arbitrary_values<double>(),
                          [&](double* keys, int* values, Order order) {
                            detail::dispatch_sort(keys, values, trial.n, order, {}, {1, 1 << 20, 48 << 10});
                          });
}

// Keys are drawn from `cluster_count` clusters of `cluster_width` consecutive bit patterns, which begin at random
// patterns of `range_bits` bits. `outlier_percent` of the keys are such random patterns instead.
struct ClusterLayout {
  unsigned cluster_count;
  unsigned cluster_width;
  int range_bits;
  unsigned outlier_percent;
};

constexpr std::array<ClusterLayout, 6> kClusterLayouts{{
    {2, 1, 64, 2},    // Fill work items, and one atomic for each distinct bin of a row.
    {40, 1, 64, 30},  // Frequent keys that share bins with outliers.
    {9, 64, 20, 0},   // Equalization by interpolation over whole bins.
    {9, 64, 64, 1},   // Equalization over sampled ranges.
    {1, 300, 64, 5},  // Splitters that share one cell.
    {60, 2, 14, 1},   // Adjacent frequent keys, which need many odd-even phases or the radix sort.
}};

template <class Key>
std::vector<Key> generate_clustered_keys(Trial& trial, const ClusterLayout& layout) {
  const auto generate_bits = [&] { return trial.random_engine() >> (64 - layout.range_bits); };
  std::vector<std::uint64_t> cluster_origins(layout.cluster_count);
  std::generate(cluster_origins.begin(), cluster_origins.end(), generate_bits);
  return trial.generate_values<Key>([&] {
    std::uint64_t bits = cluster_origins[trial.random_engine() % layout.cluster_count];
    bits += trial.random_engine() % layout.cluster_width;
    if (trial.random_engine() % 100 < layout.outlier_percent) bits = generate_bits();
    return std::bit_cast<Key>(static_cast<KeyBits<Key>>(bits));
  });
}

// Each algorithm is also correct below the sizes for which it is selected, so these tests use sizes that the emulator
// can run.
template <class KeyValuePair>
class SortAlgorithmTest : public ::testing::Test {
 protected:
  using Key = KeyValuePair::first_type;
  using Value = KeyValuePair::second_type;
  using Bits = KeyBits<Key>;
  using OneLevelSort = detail::SmallBucketSort<Bits, Value>;

  // Forces the grid-stride kernel and the striped schedule, which otherwise run only for the largest inputs.
  struct StressPolicy : detail::LargeBucketPolicy<Bits, Value> {
    static unsigned estimate_work_item_count(unsigned /*n*/) { return 5; }
    static bool has_short_runs(unsigned /*segment_count*/) { return true; }
  };
  using StressSort = detail::BucketSort<StressPolicy, Bits, Value>;

  // Tests Algorithm on generate(trial, input) for each of `inputs`, with up to `max_size` keys.
  template <class Algorithm, class Inputs, class Generate>
  void expect_sorted_inputs(std::size_t max_size, const Inputs& inputs, Generate generate) {
    if (Algorithm::kSharedBytes > detail::query_current_device().block_shared_bytes) {
      GTEST_SKIP() << "kSharedBytes = " << Algorithm::kSharedBytes << " exceeds the device's shared memory per block";
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      Trial trial{max_size - random_engine_() % (max_size / 4), std::mt19937_64(random_engine_())};
      SCOPED_TRACE(::testing::Message() << "n = " << trial.n << ", input index = " << index);
      expect_stable_sort<Value>(trial, generate(trial, inputs[index]), [&](Key* keys, Value* values, Order order) {
        detail::run_sort_algorithm(Algorithm(trial.n), keys, values, order, {});
      });
    }
  }

  template <class Algorithm>
  void expect_sorted_distributions(std::size_t max_size) {
    expect_sorted_inputs<Algorithm>(max_size, kKeyDistributions, generate_keys<Key>);
  }

  std::mt19937_64 random_engine_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

using KeyValueTypes = ::testing::Types<std::pair<int, NoValue>, std::pair<double, NoValue>, std::pair<float, int>,
                                       std::pair<unsigned long long, int>>;
TYPED_TEST_SUITE(SortAlgorithmTest, KeyValueTypes);

TYPED_TEST(SortAlgorithmTest, MergeSortMatchesStableSort) {
  this->template expect_sorted_distributions<
      detail::MergeSort<typename TestFixture::Bits, typename TestFixture::Value>>(12'000);
}

TYPED_TEST(SortAlgorithmTest, RadixSortMatchesStableSort) {
  this->template expect_sorted_distributions<
      detail::RadixSort<typename TestFixture::Bits, typename TestFixture::Value>>(14'000);
}

TYPED_TEST(SortAlgorithmTest, OneLevelBucketSortMatchesStableSort) {
  this->template expect_sorted_distributions<typename TestFixture::OneLevelSort>(22'000);
}

TYPED_TEST(SortAlgorithmTest, TwoLevelBucketSortMatchesStableSort) {
  this->template expect_sorted_distributions<
      detail::LargeBucketSort<typename TestFixture::Bits, typename TestFixture::Value>>(50'000);
}

TYPED_TEST(SortAlgorithmTest, StripedScheduleAndGridStrideLoopMatchStableSort) {
  this->template expect_sorted_distributions<typename TestFixture::StressSort>(50'000);
}

TYPED_TEST(SortAlgorithmTest, BucketSortOfClusteredKeysMatchesStableSort) {
  this->template expect_sorted_inputs<typename TestFixture::StressSort>(
      24'000, kClusterLayouts, generate_clustered_keys<typename TestFixture::Key>);
}

TYPED_TEST(SortAlgorithmTest, AdversarialSampleProducesOneSortedOverflowBucket) {
  using Key = TestFixture::Key;
  if (TestFixture::OneLevelSort::kSharedBytes > detail::query_current_device().block_shared_bytes) GTEST_SKIP();
  Trial trial{20'011, this->random_engine_};
  auto keys = trial.generate_values<Key>([&] { return static_cast<Key>(1000 + trial.random_engine() % 3); });
  const typename TestFixture::OneLevelSort algorithm(trial.n);
  const detail::StratifiedSampler sampler =
      algorithm.make_input_sampler(detail::SmallBucketPolicy::FinalPassShape::kCapacity);
  for (unsigned i = 0; i < sampler.sample_count(); ++i) keys[sampler.get_key_index(i)] = static_cast<Key>(i % 100);

  const DeviceArray<std::byte> scratch_buffer(algorithm.scratch_bytes());
  const Execution execution{nullptr, std::span(scratch_buffer.data(), algorithm.scratch_bytes())};
  expect_stable_sort<typename TestFixture::Value>(trial, keys, [&](Key* device_keys, auto* values, Order order) {
    detail::run_sort_algorithm(algorithm, device_keys, values, order, execution);
  });
  unsigned overflow_count = 0;
  const unsigned* const device_overflow_count =
      algorithm.get_overflow_list(detail::Scratch(algorithm.scratch_bytes(), execution)).bucket_count;
  ASSERT_EQ(cudaMemcpy(&overflow_count, device_overflow_count, sizeof overflow_count, cudaMemcpyDeviceToHost),
            cudaSuccess);
  EXPECT_EQ(overflow_count, 1U);
}

template <class Key, class Value>
void expect_bounded_scratch_size(std::size_t bytes_per_item) {
  // With under 99 KiB of shared memory per block, even n = 2 may select the radix sort and need kilobytes of scratch.
  const std::size_t min_size = detail::query_current_device().block_shared_bytes < 99 << 10 ? 100'000 : 2;
  std::size_t previous_bytes = 0;
  for (std::size_t n = min_size; n < std::size_t{1} << 34; n += n / 256 + 1) {
    const std::size_t scratch_bytes = sort_scratch_bytes<Key, Value>(n);
    ASSERT_LE(scratch_bytes, n * bytes_per_item * 5 / 4) << "n = " << n;
    ASSERT_GE(scratch_bytes, std::exchange(previous_bytes, scratch_bytes)) << "n = " << n;
  }
}

TEST(SortScratch, SizeIsMonotonicAndAtMost125PercentOfInput) {
  expect_bounded_scratch_size<unsigned char, NoValue>(1);
  expect_bounded_scratch_size<short, NoValue>(2);
  expect_bounded_scratch_size<int, NoValue>(4);
  expect_bounded_scratch_size<double, NoValue>(8);
  expect_bounded_scratch_size<unsigned char, char>(2);
  expect_bounded_scratch_size<short, int>(6);
  expect_bounded_scratch_size<int, char>(5);
  expect_bounded_scratch_size<float, int>(8);
  expect_bounded_scratch_size<double, int>(12);
}

std::vector<int> compute_sort_permutation(const std::vector<float>& keys) {
  const DeviceArray<int> values(std::vector{0, 1});
  sort_pairs(DeviceArray(keys).data(), values.data(), 2);
  return values.read_elements();
}

TEST(SortPairs, SignedZerosCompareEqual) {
  EXPECT_EQ(compute_sort_permutation({0.0F, -0.0F}), (std::vector{0, 1}));
  EXPECT_EQ(compute_sort_permutation({-0.0F, 0.0F}), (std::vector{0, 1}));
}

TEST(SortPairs, NaNOfEitherSignSortsLast) {
  constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(compute_sort_permutation({kNaN, 1}), (std::vector{1, 0}));
  EXPECT_EQ(compute_sort_permutation({-kNaN, std::numeric_limits<float>::infinity()}), (std::vector{1, 0}));
}

}  // namespace
}  // namespace prim::testing
