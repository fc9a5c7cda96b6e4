#include <limits>

#include "lib/device/unique.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

struct HaveEqualHighBits {
  __host__ __device__ bool operator()(short left, short right) const { return left >> 4 == right >> 4; }
};

TEST(Unique, KeepsTheFirstElementOfEachRunAndPreservesRemainingOutput) {
  for_each_test_size([](Trial& trial) {
    const std::uint64_t mean_run_length = std::uint64_t{1} << trial.random_engine() % 12;
    std::uint64_t run_index = 0;
    const auto values = trial.generate_values<short>([&] {
      if (trial.random_engine() % mean_run_length == 0) ++run_index;
      return static_cast<short>(run_index << 4 | trial.random_engine() % 16);
    });
    std::vector<short> expected(trial.n, -1);
    const DeviceArray<short> out(expected, trial.generate_offset());
    const DeviceArray<std::size_t> count(1);
    const std::size_t bytes = unique_scratch_bytes<short>(trial.n);
    const DeviceArray<std::byte> scratch(bytes);
    prim::unique(DeviceArray(values, trial.generate_offset()).data(), out.data(), count.data(), trial.n,
                 HaveEqualHighBits{}, {nullptr, {scratch.data(), bytes}});
    const auto end = std::unique_copy(values.begin(), values.end(), expected.begin(), HaveEqualHighBits{});
    EXPECT_EQ(count.read_element(0), static_cast<std::size_t>(end - expected.begin()));
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
  });
}

// Treats each five consecutive unit ranges as equal. It increments `*invalid_call_count` unless they are adjacent.
struct AreInSameRun {
  unsigned* invalid_call_count;

  __device__ bool operator()(const IndexRange& left, const IndexRange& right) const {
    if (left.begin >= left.end || left.end != right.begin) atomicAdd(invalid_call_count, 1U);
    return left.begin / 5 == right.begin / 5;
  }
};

TEST(Unique, ComparesOnlyAdjacentElements) {
  for_each_test_size([](Trial& trial) {
    const DeviceArray<unsigned> invalid_call_count(std::vector{0U});
    const DeviceArray<std::size_t> count(1);
    prim::unique(transformed(counting(0U), MakeUnitRange{}), discard(), count.data(), trial.n,
                 AreInSameRun{invalid_call_count.data()});
    EXPECT_EQ(count.read_element(0), (trial.n + 4) / 5);
    EXPECT_EQ(invalid_call_count.read_element(0), 0U);
  });
}

TEST(Unique, KeepsEveryNanAndTheFirstOfEqualZeros) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const DeviceArray<float> in(std::vector{-0.0F, 0.0F, kNan, kNan, 1.0F, 1.0F});
  const DeviceArray<float> out(4);
  const DeviceArray<std::size_t> count(1);
  prim::unique(in.data(), out.data(), count.data(), 6);
  EXPECT_EQ(count.read_element(0), 4U);
  EXPECT_TRUE(is_bitwise_equal(out.read_elements(), {-0.0F, kNan, kNan, 1.0F}));
}

}  // namespace
}  // namespace prim::testing
