#include <array>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "lib/device/comparison_sort.cuh"
#include "lib/testing/sorting.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// A key without padding whose size allows vectorized accesses, although its alignment does not.
struct RankedRecord {
  unsigned rank;
  unsigned id;
  unsigned payload[2];
};

__host__ __device__ bool operator<(const RankedRecord& left, const RankedRecord& right) {
  return left.rank < right.rank;
}

// Orders odd numbers by their bits above `shift`, in descending order. It increments `*invalid_call_count` for an even
// operand, such as padding.
struct CompareHighBits {
  int shift;
  unsigned* invalid_call_count;

  __host__ __device__ bool operator()(unsigned left, unsigned right) const {
#ifdef __CUDA_ARCH__
    if ((left & right & 1) == 0) atomicAdd(invalid_call_count, 1U);
#endif
    return left >> shift > right >> shift;
  }
};

enum class RankPattern : std::uint8_t { kRandom, kAscending, kDescending, kAllEqual, kFewValues, kSawtooth };

constexpr std::array kRankPatterns{RankPattern::kRandom,   RankPattern::kAscending, RankPattern::kDescending,
                                   RankPattern::kAllEqual, RankPattern::kFewValues, RankPattern::kSawtooth};

// Returns `trial.n` ranks below 2^24.
std::vector<unsigned> generate_ranks(Trial& trial, RankPattern pattern) {
  std::size_t next_index = 0;
  return trial.generate_values<unsigned>([&] {
    const std::size_t i = next_index++;
    const std::array<std::size_t, kRankPatterns.size()> ranks{trial.random_engine() >> 40, i,       trial.n - i, 7,
                                                              trial.random_engine() % 5,   i % 1000};
    return static_cast<unsigned>(ranks.at(static_cast<std::size_t>(pattern)));
  });
}

std::vector<RankedRecord> generate_ranked_records(Trial& trial, RankPattern pattern) {
  std::vector<RankedRecord> records;
  records.reserve(trial.n);
  for (const unsigned rank : generate_ranks(trial, pattern)) {
    const auto id = static_cast<unsigned>(records.size());
    records.push_back({rank, id, {~id, rank ^ id}});
  }
  return records;
}

// Expects that `actual` is sorted by `less`, and that it holds the elements of `input`. `total_less` must distinguish
// all different elements.
template <class Key, class Compare, class TotalCompare>
void expect_sorted_permutation(std::vector<Key> actual, std::vector<Key> input, Compare less, TotalCompare total_less) {
  EXPECT_TRUE(std::is_sorted(actual.begin(), actual.end(), less));
  std::sort(actual.begin(), actual.end(), total_less);
  std::sort(input.begin(), input.end(), total_less);
  EXPECT_TRUE(is_bitwise_equal(actual, input));
}

// Returns the indices of `keys` in the order of a stable sort by `less`.
template <class Key, class Compare>
std::vector<unsigned> compute_stable_order(const std::vector<Key>& keys, Compare less) {
  std::vector<unsigned> order(keys.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(), [&](unsigned i, unsigned j) { return less(keys[i], keys[j]); });
  return order;
}

// Calls run_sort(keys, values, less) on keys of `pattern` and random values, and expects the result of a stable sort.
template <class Value, class RunSort>
void expect_stable_comparison_sort(Trial& trial, RankPattern pattern, RunSort run_sort) {
  std::vector<unsigned> keys = generate_ranks(trial, pattern);
  for (unsigned& key : keys) key = key << 8 | static_cast<unsigned>(trial.random_engine() % 256) | 1;
  const std::vector<Value> values = trial.generate_arbitrary_values<Value>();
  const DeviceArray device_keys(keys, trial.generate_offset());
  const DeviceArray device_values(values, trial.generate_offset());
  const DeviceArray invalid_call_count(std::vector{0U});
  const CompareHighBits less{8, invalid_call_count.data()};
  run_sort(device_keys.data(), device_values.data(), less);

  const std::vector<unsigned> order = compute_stable_order(keys, less);
  EXPECT_TRUE(is_bitwise_equal(device_keys.read_elements(), gather_values(keys, order)));
  EXPECT_TRUE(is_bitwise_equal(device_values.read_elements(), gather_values(values, order)));
  EXPECT_EQ(invalid_call_count.read_element(0), 0U);
}

// Calls property(trial, pattern) for each of `sizes`, with the patterns in rotation.
template <class Property>
void for_each_size_and_pattern(std::initializer_list<std::size_t> sizes, Property property) {
  std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  std::size_t pattern_index = random_engine();
  for (const std::size_t n : sizes) {
    const RankPattern pattern = kRankPatterns.at(++pattern_index % kRankPatterns.size());
    SCOPED_TRACE(::testing::Message() << "n = " << n << ", pattern = " << static_cast<int>(pattern));
    Trial trial{n, std::mt19937_64(random_engine())};
    property(trial, pattern);
  }
}

// With one multiprocessor, any input of over kMaxLowLatencyBytesPerSm bytes selects the high-throughput shape.
detail::DeviceProperties make_single_sm_device() {
  return {1, 1 << 20, detail::query_current_device().block_shared_bytes};
}

TEST(ComparisonSort, PairsAreStableAndPaddingIsNotCompared) {
  for_each_size_and_pattern(
      {0, 1, 2, 8, 9, 10, 33, 1025, 2303, 2304, 2305, 4609, 14'001}, [](Trial& trial, RankPattern pattern) {
        expect_stable_comparison_sort<int>(trial, pattern, [&](unsigned* keys, int* values, CompareHighBits less) {
          sort_pairs(keys, values, trial.n, less);
        });
      });
}

TEST(ComparisonSort, HighThroughputShapeIsStable) {
  for_each_size_and_pattern({20'011}, [](Trial& trial, RankPattern pattern) {
    expect_stable_comparison_sort<int>(trial, pattern, [&](unsigned* keys, int* values, CompareHighBits less) {
      detail::dispatch_comparison_sort<unsigned, int>({keys, values}, trial.n, less, {}, make_single_sm_device());
    });
  });
}

// Tiles of 96 items reach every fan-in, and up to three passes, at sizes that the emulator can run.
TEST(ComparisonSort, IsStableForEveryFanInAndPattern) {
  using Shape = detail::MergeSortShape<detail::MergeItem<unsigned, IndexRange>, 32, 3, 1, detail::kMaxMergeFanIn>;
  const auto expect_stable_pairs = [](Trial& trial, RankPattern pattern) {
    expect_stable_comparison_sort<IndexRange>(
        trial, pattern, [&](unsigned* keys, IndexRange* values, CompareHighBits less) {
          detail::run_comparison_sort<Shape, unsigned, IndexRange>({keys, values}, trial.n, less, {});
        });
  };
  for (const std::size_t n : {97U, 384U, 700U, 1536U, 1537U, 6200U}) {
    for_each_size_and_pattern({n, n, n, n, n, n}, expect_stable_pairs);
  }
  for_each_size_and_pattern({25'000}, expect_stable_pairs);
}

TEST(ComparisonSort, RecordsUseTheirLessOperatorAtAnyAlignment) {
  std::size_t word_offset = 0;
  for_each_size_and_pattern({0, 3, 777, 2561, 5200, 6000}, [&](Trial& trial, RankPattern pattern) {
    const auto records = generate_ranked_records(trial, pattern);
    const std::size_t bytes = trial.n * sizeof(RankedRecord);
    const DeviceArray<unsigned> words(bytes / sizeof(unsigned), word_offset++ % 2);
    ASSERT_EQ(cudaMemcpy(words.data(), records.data(), bytes, cudaMemcpyHostToDevice), cudaSuccess);
    sort_keys(reinterpret_cast<RankedRecord*>(words.data()), trial.n);
    std::vector<RankedRecord> actual(trial.n);
    ASSERT_EQ(cudaMemcpy(actual.data(), words.data(), bytes, cudaMemcpyDeviceToHost), cudaSuccess);
    expect_sorted_permutation(actual, records, Less{},
                              [](const RankedRecord& left, const RankedRecord& right) { return left.id < right.id; });
  });
}

struct PaddedName {
  char characters[60];
};

// A TEST body is a private member function, which cannot contain a __device__ lambda.
void sort_padded_names(PaddedName* names, unsigned char* values, std::size_t n) {
  const auto less = [] __device__(const PaddedName& left, const PaddedName& right) {
    return left.characters[59] < right.characters[59];
  };
  using Shape = detail::LowLatencyMergeShape<detail::MergeItem<PaddedName, unsigned char>>;
  detail::run_comparison_sort<Shape, PaddedName, unsigned char>({names, values}, n, less, {});
}

TEST(ComparisonSort, SortsWideKeysWithByteValuesByDeviceLambda) {
  Trial trial{1100, std::mt19937_64(4)};
  const auto names = trial.generate_arbitrary_values<PaddedName>();
  const auto values = trial.generate_arbitrary_values<unsigned char>();
  const DeviceArray device_names(names);
  const DeviceArray device_values(values, 1);
  sort_padded_names(device_names.data(), device_values.data(), trial.n);
  const auto order = compute_stable_order(names, [](const PaddedName& left, const PaddedName& right) {
    return left.characters[59] < right.characters[59];
  });
  EXPECT_TRUE(is_bitwise_equal(device_names.read_elements(), gather_values(names, order)));
  EXPECT_TRUE(is_bitwise_equal(device_values.read_elements(), gather_values(values, order)));
}

TEST(ComparisonSort, UsesCallerProvidedScratchOfTheQueriedSize) {
  Trial trial{10'000, std::mt19937_64(1)};
  const std::size_t bytes = comparison_sort_scratch_bytes<unsigned, int>(trial.n);
  const DeviceArray scratch(std::vector(bytes, std::byte{0xa5}));
  expect_stable_comparison_sort<int>(
      trial, RankPattern::kRandom, [&](unsigned* keys, int* values, CompareHighBits less) {
        EXPECT_THROW(sort_pairs(keys, values, trial.n, less, {nullptr, std::span(scratch.data(), bytes / 2)}), Error);
        EXPECT_THROW(sort_pairs(keys, std::span(values, trial.n - 1), trial.n, less), Error);
        sort_pairs(keys, values, trial.n, less, {nullptr, std::span(scratch.data(), bytes)});
      });
}

TEST(ComparisonSort, ScratchSizeIsMonotonicAndAtMost110PercentOfInput) {
  std::size_t previous_bytes = 0;
  for (std::size_t n = 0; n < std::size_t{1} << 34; n += n / 64 + 1) {
    const std::size_t bytes = comparison_sort_scratch_bytes<unsigned, int>(n);
    ASSERT_LE(bytes, n * 8 * 11 / 10) << "n = " << n;
    ASSERT_GE(bytes, std::exchange(previous_bytes, bytes)) << "n = " << n;
  }
}

TEST(ComparisonSort, HighThroughputShapeSortsFloats) {
  Trial trial{35'003, std::mt19937_64(2)};
  auto keys = trial.generate_values<float>([&] { return static_cast<float>(trial.random_engine() % 100'000); });
  const DeviceArray device_keys(keys, 1);
  detail::dispatch_comparison_sort<float, detail::NoValue>({device_keys.data(), nullptr}, trial.n, Less{}, {},
                                                           make_single_sm_device());
  std::sort(keys.begin(), keys.end());
  EXPECT_TRUE(is_bitwise_equal(device_keys.read_elements(), keys));
}

// `<` is not a strict weak ordering of NaNs. The order is unspecified, but the neighbouring elements must be unchanged.
TEST(ComparisonSort, InconsistentComparatorStaysInBounds) {
  constexpr float kGuard = -1;
  Trial trial{50'000, std::mt19937_64(3)};
  auto keys = trial.generate_values<float>([&] {
    return trial.random_engine() % 3 == 0 ? std::numeric_limits<float>::quiet_NaN()
                                          : static_cast<float>(trial.random_engine() % 1000);
  });
  keys.front() = keys.back() = kGuard;
  for (const detail::DeviceProperties& device : {detail::query_current_device(), make_single_sm_device()}) {
    const DeviceArray device_keys(keys);
    detail::dispatch_comparison_sort<float, detail::NoValue>({device_keys.data() + 1, nullptr}, trial.n - 2, Less{}, {},
                                                             device);
    const std::vector<float> actual = device_keys.read_elements();
    EXPECT_EQ(actual.front(), kGuard);
    EXPECT_EQ(actual.back(), kGuard);
    EXPECT_EQ(std::count(actual.begin(), actual.end(), kGuard), 2);
  }
}

}  // namespace
}  // namespace prim::testing
