#include <limits>

#include "lib/device/arg_reduce.cuh"
#include "lib/testing/sorting.cuh"

namespace prim::testing {
namespace {

template <class T>
void expect_first_extrema(Trial& trial, const std::vector<T>& values) {
  const DeviceArray<T> in(values, trial.generate_offset());
  const DeviceArray<T> extrema(2);
  const DeviceArray<std::size_t> indices(2);
  const std::size_t bytes = arg_max_scratch_bytes<T>(trial.n);
  const DeviceArray<std::byte> scratch(bytes);
  arg_min(in.data(), extrema.data(), indices.data(), trial.n);
  arg_max(in.data(), extrema.data() + 1, indices.data() + 1, trial.n, Less{}, {nullptr, {scratch.data(), bytes}});

  const auto minimum = std::min_element(values.begin(), values.end(), is_less<T>);
  const auto maximum = std::max_element(values.begin(), values.end(), is_less<T>);
  EXPECT_EQ(indices.read_element(0), static_cast<std::size_t>(minimum - values.begin()));
  EXPECT_EQ(indices.read_element(1), static_cast<std::size_t>(maximum - values.begin()));
  EXPECT_TRUE(
      is_bitwise_equal(extrema.read_elements(), values.empty() ? std::vector<T>(2) : std::vector{*minimum, *maximum}));
}

TEST(ArgReduce, FindsTheFirstOfManyEqualExtrema) {
  for_each_test_size([](Trial& trial) { expect_first_extrema(trial, trial.generate_arbitrary_values<signed char>()); });
}

TEST(ArgReduce, OrdersNanAfterInfinity) {
  for_each_test_size([](Trial& trial) { expect_first_extrema(trial, trial.generate_arbitrary_values<float>()); });
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Trial trial{3, std::mt19937_64(1)};
  expect_first_extrema<float>(trial, {-kNan, kNan, kNan});
  expect_first_extrema<float>(trial, {kInfinity, -kNan, kInfinity});
  expect_first_extrema<float>(trial, {kNan, 0.0F, -0.0F});
}

struct LargeRecord {
  long long members[8];
};

struct MakeLargeRecord {
  __host__ __device__ LargeRecord operator()(long long index) const {
    return {{1, index, 0, 0, 0, 0, 0, index % 1000}};
  }
};

// Compares the last members. It increments `*padding_call_count` if an operand is not a result of MakeLargeRecord.
struct CompareLastMembers {
  unsigned* padding_call_count;

  __device__ bool operator()(const LargeRecord& left, const LargeRecord& right) const {
    if (left.members[0] != 1 || right.members[0] != 1) atomicAdd(padding_call_count, 1U);
    return left.members[7] < right.members[7];
  }
};

TEST(ArgReduce, SupportsViewsAndNeverComparesPadding) {
  for (const std::size_t n : {1U, 33U, 5'001U}) {
    const DeviceArray<unsigned> padding_call_count(std::vector{0U});
    const DeviceArray<int> index(1);
    arg_max(transformed(counting(0LL), MakeLargeRecord{}), discard(), index.data(), n,
            CompareLastMembers{padding_call_count.data()});
    EXPECT_EQ(index.read_element(0), std::min(static_cast<int>(n) - 1, 999));
    EXPECT_EQ(padding_call_count.read_element(0), 0U);
  }
}

}  // namespace
}  // namespace prim::testing
