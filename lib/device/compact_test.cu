#include <array>

#include "lib/device/compact.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

struct IsGreaterThan {
  int threshold;

  template <class T>
  __host__ __device__ bool operator()(T value) const {
    return static_cast<int>(value) > threshold;
  }
};

template <class T>
class CompactTypedTest : public ::testing::Test {};
TYPED_TEST_SUITE(CompactTypedTest, AllTypes);

template <class T, class RunCompact>
void expect_matches_copy_if(RunCompact run_compact) {
  for_each_test_size([&](Trial& trial) {
    const auto values = trial.generate_small_values<T>();
    // The random threshold varies the fraction of selected elements between 0 and 1.
    const IsGreaterThan predicate{static_cast<int>(trial.random_engine() % 14) - 5};
    std::vector<T> expected(trial.n, 99);
    const DeviceArray<T> out(expected, trial.generate_offset());
    const DeviceArray<std::size_t> count(1);
    run_compact(DeviceArray(values, trial.generate_offset()).data(), out.data(), count.data(), trial.n, predicate);
    const auto end = std::copy_if(values.begin(), values.end(), expected.begin(), predicate);
    EXPECT_EQ(count.read_element(0), static_cast<std::size_t>(end - expected.begin()));
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
  });
}

TYPED_TEST(CompactTypedTest, MatchesCopyIfAndPreservesRemainingOutput) {
  expect_matches_copy_if<TypeParam>([](auto... arguments) { compact(arguments...); });
}

TEST(Compact, LargeTileShapeMatchesCopyIf) {
  using namespace detail;
  expect_matches_copy_if<int>([](int* in, int* out, std::size_t* count, std::size_t n, IsGreaterThan predicate) {
    launch_compact<CompactShape<int, kPackWidth<int>>>(make_view(in), make_view(out), discard(), count, n,
                                                       PredicateSelector<IsGreaterThan>{predicate}, 2, {});
  });
}

template <class T, class RunPartition>
void expect_matches_partition_copy(RunPartition run_partition) {
  for_each_test_size([&](Trial& trial) {
    const auto values = trial.generate_values<T>([&] { return static_cast<T>(trial.random_engine() % 100); });
    const IsGreaterThan predicate{static_cast<int>(trial.random_engine() % 140) - 20};
    std::vector<T> expected_selected(trial.n, 111);
    std::vector<T> expected_rejected(trial.n, 112);
    const DeviceArray<T> selected(expected_selected, trial.generate_offset());
    const DeviceArray<T> rejected(expected_rejected, trial.generate_offset());
    const DeviceArray<std::size_t> count(1);
    run_partition(DeviceArray(values, trial.generate_offset()).data(), selected.data(), rejected.data(), count.data(),
                  trial.n, predicate);
    const auto ends = std::partition_copy(values.begin(), values.end(), expected_selected.begin(),
                                          expected_rejected.begin(), predicate);
    EXPECT_EQ(count.read_element(0), static_cast<std::size_t>(ends.first - expected_selected.begin()));
    EXPECT_TRUE(is_bitwise_equal(selected.read_elements(), expected_selected));
    EXPECT_TRUE(is_bitwise_equal(rejected.read_elements(), expected_rejected));
  });
}

TEST(Partition, MatchesPartitionCopyWithTheReportedScratchSize) {
  expect_matches_partition_copy<signed char>([](signed char* in, signed char* selected, signed char* rejected,
                                                std::size_t* count, std::size_t n, IsGreaterThan predicate) {
    const std::size_t bytes = partition_scratch_bytes<signed char>(n);
    const DeviceArray<std::byte> scratch(bytes);
    prim::partition(in, selected, rejected, count, n, predicate, {nullptr, {scratch.data(), bytes}});
  });
}

TEST(Partition, LargeTileShapeMatchesPartitionCopy) {
  using namespace detail;
  expect_matches_partition_copy<double>(
      [](double* in, double* selected, double* rejected, std::size_t* count, std::size_t n, IsGreaterThan predicate) {
        launch_compact<CompactShape<double, kPackWidth<double>>>(make_view(in), make_view(selected),
                                                                 make_view(rejected), count, n,
                                                                 PredicateSelector<IsGreaterThan>{predicate}, 2, {});
      });
}

struct IsFlagged {
  __host__ __device__ bool operator()(int /*index*/, char flag) const { return flag == 'y'; }
};

TEST(Compact, SupportsZipViews) {
  const DeviceArray<char> flags(std::vector{'n', 'y', 'n', 'y'});
  const DeviceArray<int> indices(2);
  const DeviceArray<char> selected_flags(2);
  const DeviceArray<std::size_t> count(1);
  compact(zip(counting(0), flags.data()), zip(indices.data(), selected_flags.data()), count.data(), 4, IsFlagged{});
  EXPECT_EQ(count.read_element(0), 2U);
  EXPECT_EQ(indices.read_elements(), (std::vector{1, 3}));
}

TEST(Partition, SupportsDiscardedOutputsAndColumns) {
  const DeviceArray<char> flags(std::vector{'n', 'y', 'n', 'y', 'n'});
  const DeviceArray<long long> indices(3);
  const DeviceArray<std::size_t> count(1);
  prim::partition(zip(counting(0), flags.data()), discard(), zip(indices.data(), discard()), count.data(), 5,
                  IsFlagged{});
  EXPECT_EQ(count.read_element(0), 2U);
  EXPECT_EQ(indices.read_elements(), (std::vector{0LL, 2LL, 4LL}));
}

struct AcceptAnyElement {
  template <class... Columns>
  __host__ __device__ bool operator()(const Columns&... /*columns*/) const {
    return true;
  }
};

// With three columns, vectorized accesses give smaller tiles than scalar accesses.
TEST(Compact, ReportedScratchSizeIsSufficientForAZip) {
  constexpr std::size_t kSize = 60'001;
  const DeviceArray<int> in(std::vector(kSize, 1), 1);
  const DeviceArray<int> out(3 * kSize);
  const DeviceArray<std::size_t> count(1);
  const std::size_t bytes = compact_scratch_bytes<cuda::std::tuple<int, int, int>>(kSize);
  const DeviceArray<std::byte> scratch(bytes);
  compact(zip(in.data(), in.data(), in.data()), zip(out.data(), out.data() + kSize, out.data() + 2 * kSize),
          count.data(), kSize, AcceptAnyElement{}, {nullptr, {scratch.data(), bytes}});
  EXPECT_EQ(count.read_element(0), kSize);
}

using MaxSizeElement = std::array<double, 8>;

struct WidenByte {
  __host__ __device__ MaxSizeElement operator()(unsigned char byte) const { return {static_cast<double>(byte)}; }
};

TEST(Compact, SupportsAViewThatWidensBytes) {
  constexpr std::size_t kSize = 1500;
  const DeviceArray<unsigned char> bytes(std::vector<unsigned char>(kSize, 7));
  const DeviceArray<MaxSizeElement> out(kSize);
  const DeviceArray<std::size_t> count(1);
  compact(transformed(bytes.data(), WidenByte{}), out.data(), count.data(), kSize, AcceptAnyElement{});
  EXPECT_EQ(out.read_elements(), std::vector(kSize, MaxSizeElement{7}));
}

}  // namespace
}  // namespace prim::testing
