#include <numeric>

#include "lib/device/gather.cuh"
#include "lib/device/scatter.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

TEST(Gather, SupportsRepeatedIndicesAndALongerInput) {
  for_each_test_size([](Trial& trial) {
    const auto map =
        trial.generate_values<long long>([&] { return static_cast<long long>(trial.random_engine() % (2 * trial.n)); });
    const auto source = Trial{2 * trial.n, trial.random_engine}.generate_arbitrary_values<short>();
    const DeviceArray<short> out(trial.n, trial.generate_offset());
    gather(DeviceArray(source).data(), DeviceArray(map, trial.generate_offset()).data(), out.data(), trial.n);
    std::vector<short> expected(trial.n);
    for (std::size_t i = 0; i < trial.n; ++i) expected[i] = source[static_cast<std::size_t>(map[i])];
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
  });
}

TEST(Scatter, PreservesUnmappedElements) {
  for_each_test_size([](Trial& trial) {
    std::vector<unsigned> map(2 * trial.n);
    std::iota(map.begin(), map.end(), 0U);
    std::shuffle(map.begin(), map.end(), trial.random_engine);
    std::vector<int> expected(2 * trial.n, -1);
    const DeviceArray<int> out(expected, trial.generate_offset());
    scatter(counting(0), DeviceArray(map, trial.generate_offset()).data(), out.data(), trial.n);
    for (std::size_t i = 0; i < trial.n; ++i) expected[map[i]] = static_cast<int>(i);
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
  });
}

// Returns a device with so little L2 that two full scatter windows and a partial one already exceed it.
detail::DeviceProperties make_small_cache_device() {
  return {2, 16 << 10, detail::query_current_device().block_shared_bytes};
}

// Provides scratch of exactly the size that `Plan` requires for `n` entries, filled with 0xff.
template <class Plan>
class PlannedScratch {
 public:
  explicit PlannedScratch(std::size_t n)
      : plan_(n, make_small_cache_device()), scratch_(std::vector(plan_.layout.total_bytes, std::byte{0xff})) {}

  [[nodiscard]] Execution execution() const { return {nullptr, {scratch_.data(), plan_.layout.total_bytes}}; }

  // Returns whether a kernel overwrote the 8 bytes at `offset`. The direct path does not write the partitioned path's
  // arrays.
  [[nodiscard]] bool was_written(std::size_t offset) const {
    return scratch_.read_elements(offset, 8) != std::vector(8, std::byte{0xff});
  }

  // Returns the row pitch that a gather's sampling kernel found.
  [[nodiscard]] std::size_t read_row_pitch() const {
    std::array<detail::RowPitchKey, detail::kSampledRangeCount> keys{};
    std::memcpy(keys.data(), scratch_.read_elements(plan_.row_pitch_keys_offset, sizeof keys).data(), sizeof keys);
    return std::ranges::min(keys) & detail::kRowPitchMask;
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  Plan plan_;
  DeviceArray<std::byte> scratch_;
};

// Returns a random permutation of [0, trial.n) in which up to `outlier_count` entries are replaced by indices that are
// outside that range by at most `margin`. They are negative only if Index is signed.
template <class Index>
std::vector<Index> generate_map_with_outliers(Trial& trial, std::size_t outlier_count, std::size_t margin) {
  std::vector<Index> map(trial.n);
  std::iota(map.begin(), map.end(), Index{0});
  for (std::size_t i = 0; i < outlier_count; ++i) {
    map[trial.random_engine() % (trial.n / 3)] =
        static_cast<Index>(std::is_signed_v<Index> && i % 2 == 0 ? i - margin : trial.n + i);
  }
  std::shuffle(map.begin(), map.end(), trial.random_engine);
  return map;
}

template <class ElementIndexPair>
class PartitionedPathTest : public ::testing::Test {
 protected:
  static constexpr std::size_t kMargin = 64;

  void SetUp() override {
    if (make_small_cache_device().block_shared_bytes <= 64 << 10)
      GTEST_SKIP() << "this GPU always takes the direct path";
  }

  template <class Property>
  void for_each_partitioned_size(Property property) {
    std::mt19937_64 random_engine(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
    for (const std::size_t n : {std::size_t{65'536}, 70'000 + random_engine() % 70'000}) {
      SCOPED_TRACE(::testing::Message() << "n = " << n);
      Trial trial{n, std::mt19937_64(random_engine())};
      property(trial);
    }
  }
};
using ElementsAndIndices =
    ::testing::Types<std::pair<float, unsigned>, std::pair<unsigned char, int>, std::pair<double, long long>>;
TYPED_TEST_SUITE(PartitionedPathTest, ElementsAndIndices);

TYPED_TEST(PartitionedPathTest, GatherSupportsRepeatedAndOutOfWindowIndices) {
  using T = typename TypeParam::first_type;
  using Index = typename TypeParam::second_type;
  this->for_each_partitioned_size([](Trial& trial) {
    constexpr std::size_t kMargin = TestFixture::kMargin;
    auto map = generate_map_with_outliers<Index>(trial, kMargin, kMargin);
    std::fill_n(map.begin() + 5000, 3000, Index{7});
    const auto source = Trial{trial.n + 2 * kMargin, trial.random_engine}.generate_arbitrary_values<T>();
    const DeviceArray<T> in(source);
    const DeviceArray<Index> device_map(map, trial.generate_offset());
    const DeviceArray<T> out(trial.n, trial.generate_offset());
    const PlannedScratch<detail::GatherPlan<T, Index>> scratch(trial.n);
    detail::dispatch_gather(detail::make_view(in.data() + kMargin), detail::make_view(device_map.data()),
                            detail::make_view(out.data()), trial.n, scratch.execution(), make_small_cache_device());
    std::vector<T> expected(trial.n);
    for (std::size_t i = 0; i < trial.n; ++i) expected[i] = source[static_cast<std::size_t>(map[i]) + kMargin];
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
    EXPECT_TRUE(scratch.was_written(scratch.plan().tiles_layout.ranks_offset()));
  });
}

TYPED_TEST(PartitionedPathTest, ScatterWritesFullWindowsAndPreservesUnmappedElements) {
  using T = typename TypeParam::first_type;
  using Index = typename TypeParam::second_type;
  this->for_each_partitioned_size([](Trial& trial) {
    constexpr std::size_t kMargin = TestFixture::kMargin;
    const auto map = generate_map_with_outliers<Index>(trial, kMargin, kMargin);
    const auto values = trial.generate_arbitrary_values<T>();
    auto expected = Trial{trial.n + 2 * kMargin, trial.random_engine}.generate_arbitrary_values<T>();
    const DeviceArray<T> in(values, trial.generate_offset());
    const DeviceArray<Index> device_map(map, trial.generate_offset());
    const DeviceArray<T> out(expected, trial.generate_offset());
    const PlannedScratch<detail::ScatterPlan<T, Index>> scratch(trial.n);
    detail::dispatch_scatter(detail::make_view(in.data()), detail::make_view(device_map.data()),
                             detail::make_view(out.data() + kMargin), trial.n, scratch.execution(),
                             make_small_cache_device());
    for (std::size_t i = 0; i < trial.n; ++i) expected[static_cast<std::size_t>(map[i]) + kMargin] = values[i];
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
    EXPECT_TRUE(scratch.was_written(scratch.plan().window_entries_offset));
  });
}

TEST(PathSelection, MapWithSortedPrefixIsPartitionedAfterSpeculativeCopy) {
  if (make_small_cache_device().block_shared_bytes <= 64 << 10) GTEST_SKIP() << "this GPU always takes the direct path";
  constexpr std::size_t kSize = 70'001;
  std::vector<unsigned> map(kSize);
  std::iota(map.begin(), map.end(), 0U);
  std::shuffle(map.begin() + 5000, map.end(), std::mt19937_64(1));
  const DeviceArray<unsigned> device_map(map);
  const DeviceArray<unsigned> out(kSize);
  const PlannedScratch<detail::ScatterPlan<unsigned, unsigned>> scratch(kSize);
  const auto indices = detail::make_view(device_map.data());
  detail::dispatch_scatter(indices, indices, detail::make_view(out.data()), kSize, scratch.execution(),
                           make_small_cache_device());
  std::sort(map.begin(), map.end());
  EXPECT_EQ(out.read_elements(), map);
  EXPECT_TRUE(scratch.was_written(scratch.plan().window_entries_offset));
}

TEST(PathSelection, SortedMapOrUndersizedScratchSelectsDirectPath) {
  constexpr std::size_t kSize = 50'000;
  const detail::DeviceProperties device{2, 64 << 10, 128 << 10};
  const detail::ScatterPlan<int, std::size_t> plan(kSize, device);
  const std::vector initial_scratch(plan.layout.total_bytes, std::byte{0xff});
  Trial trial{kSize, std::mt19937_64(1)};
  std::vector<std::size_t> identity_map(kSize);
  std::iota(identity_map.begin(), identity_map.end(), 0);
  for (const auto& [map, scratch_bytes] :
       {std::pair{identity_map, initial_scratch.size()},
        {generate_map_with_outliers<std::size_t>(trial, 0, 0), initial_scratch.size() - 1}}) {
    const DeviceArray<std::byte> scratch(initial_scratch);
    const DeviceArray<std::size_t> device_map(map);
    const DeviceArray<int> out(kSize);
    const auto indices = detail::make_view(device_map.data());
    detail::dispatch_scatter(indices, indices, detail::make_view(out.data()), kSize,
                             {nullptr, {scratch.data(), scratch_bytes}}, device);
    EXPECT_EQ(out.read_elements(), std::vector<int>(identity_map.begin(), identity_map.end()));
    EXPECT_EQ(scratch.read_elements(plan.bucket_entries_offset, 8), std::vector(8, std::byte{0xff}));
  }
}

// Returns the first `n` entries of the map that transposes each consecutive `rows` x `columns` matrix.
template <class Index>
std::vector<Index> make_transposing_map(std::size_t n, std::size_t rows, std::size_t columns) {
  std::vector<Index> map(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t offset = i % (rows * columns);
    const std::size_t source_index = i - offset + offset % rows * columns + offset / rows;
    map[i] = static_cast<Index>(source_index);
  }
  return map;
}

TYPED_TEST(PartitionedPathTest, GatherSelectsTheStridedPathForTransposingMaps) {
  using T = typename TypeParam::first_type;
  using Index = typename TypeParam::second_type;
  Trial trial{80'000, std::mt19937_64(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)))};
  const auto source = trial.generate_arbitrary_values<T>();
  const DeviceArray<T> in(source);
  const std::size_t random_rows = 256 + trial.random_engine() % 3000;
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>{257, 150},
                                      {20'011, 2},
                                      {7'001, 5},
                                      {1'100, 33},
                                      {64, 64},
                                      {random_rows, 40'000 / random_rows}}) {
    SCOPED_TRACE(::testing::Message() << rows << " x " << columns);
    const std::size_t n = std::max<std::size_t>(rows * columns, 33'333) - trial.random_engine() % 2;
    auto map = make_transposing_map<Index>(n, rows, columns);
    std::fill_n(map.end() - 500, 100, Index{7});  // 100 entries that are not part of the transposition.
    const DeviceArray<Index> device_map(map, trial.generate_offset());
    const DeviceArray<T> out(n, trial.generate_offset());
    const PlannedScratch<detail::GatherPlan<T, Index>> scratch(n);
    detail::dispatch_gather(detail::make_view(in.data()), detail::make_view(device_map.data()),
                            detail::make_view(out.data()), n, scratch.execution(), make_small_cache_device());
    std::vector<T> expected(n);
    for (std::size_t i = 0; i < n; ++i) expected[i] = source[static_cast<std::size_t>(map[i])];
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
    // With two columns, map[i + rows - 1] is also adjacent to map[i], and the smaller pitch is selected.
    EXPECT_EQ(scratch.read_row_pitch(), columns == 2 ? rows - 1 : rows);
    EXPECT_FALSE(scratch.was_written(scratch.plan().tiles_layout.ranks_offset()));
  }
}

TEST(ScratchBytes, GatherAndScatterNeedNoneForTheDirectPath) {
  constexpr std::size_t kLargeSize = std::size_t{1} << 28;
  for (const std::size_t n : {std::size_t{0}, std::size_t{1000}, (std::size_t{1} << 31) + 1}) {
    EXPECT_EQ(gather_scratch_bytes<float>(n) + scatter_scratch_bytes<float>(n), 0U) << n;
  }
  EXPECT_EQ(gather_scratch_bytes<IndexRange>(kLargeSize) + scatter_scratch_bytes<IndexRange>(kLargeSize), 0U);
  EXPECT_EQ((gather_scratch_bytes<float, short>(kLargeSize) + scatter_scratch_bytes<float, short>(kLargeSize)), 0U);
}

TEST(ScratchBytes, GatherAndScatterNeedTheDocumentedBytesPerEntry) {
  if (make_small_cache_device().block_shared_bytes <= 64 << 10) GTEST_SKIP() << "this GPU always takes the direct path";
  for (const std::size_t n : {100'000'007U, 1U << 27}) {
    const auto expect_bytes_per_entry = [&](std::size_t bytes, std::size_t expected) {
      EXPECT_GE(bytes, expected * n);
      EXPECT_LE(bytes, expected * n + n / 16);
    };
    expect_bytes_per_entry(gather_scratch_bytes<float>(n), 6);
    expect_bytes_per_entry(gather_scratch_bytes<double>(n), 10);
    expect_bytes_per_entry(gather_scratch_bytes<float, long long>(n), 10);
    expect_bytes_per_entry(scatter_scratch_bytes<float, long long>(n), 16);
    expect_bytes_per_entry(scatter_scratch_bytes<double>(n), 32);
  }
}

}  // namespace
}  // namespace prim::testing
