#include <numeric>

#include "lib/device/reduce.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

template <class T>
class ReduceTypedTest : public ::testing::Test {};
TYPED_TEST_SUITE(ReduceTypedTest, AllTypes);

TYPED_TEST(ReduceTypedTest, AccumulatesInTheOutputType) {
  for_each_test_size([](Trial& trial) {
    const auto values = trial.generate_small_values<TypeParam>();
    const DeviceArray<double> out(1);
    prim::reduce(DeviceArray(values, trial.generate_offset()).data(), out.data(), trial.n, 0.5);
    double expected = 0.5;
    for (const TypeParam value : values) expected += static_cast<double>(value);
    EXPECT_EQ(out.read_element(0), expected);
  });
}

TEST(Reduce, PreservesOperandOrder) {
  for_each_test_size([](Trial& trial) {
    const auto maps = generate_affine_maps(trial);
    const DeviceArray<unsigned> out(1);
    prim::reduce(DeviceArray(maps, trial.generate_offset()).data(), out.data(), trial.n, 0x30005, ComposeAffineMaps{});
    EXPECT_EQ(out.read_element(0), std::accumulate(maps.begin(), maps.end(), 0x30005U, ComposeAffineMaps{}));
  });
}

struct MakeAffineMap {
  __host__ __device__ unsigned operator()(unsigned value) const { return value * 0x9e3779b1U | 0x10000U; }
};

template <class Element>
void expect_operand_order_with_wide_packs(std::size_t offset) {
  Trial trial{100'003, std::mt19937_64(offset)};
  const auto values = trial.generate_arbitrary_values<Element>();
  const DeviceArray<unsigned> out(1);
  prim::reduce(transformed(DeviceArray(values, offset).data(), MakeAffineMap{}), out.data(), trial.n, 0x30005,
               ComposeAffineMaps{});
  unsigned expected = 0x30005;
  for (const Element value : values) expected = ComposeAffineMaps{}(expected, MakeAffineMap{}(value));
  EXPECT_EQ(out.read_element(0), expected);
}

TEST(Reduce, PreservesOperandOrderForLargeMisalignedNarrowElements) {
  expect_operand_order_with_wide_packs<unsigned char>(3);
  expect_operand_order_with_wide_packs<unsigned short>(1);
}

TEST(Reduce, CallsTheOperatorOnlyOnAdjacentRanges) {
  for_each_test_size([](Trial& trial) {
    const DeviceArray<unsigned> invalid_call_count(std::vector{0U});
    const DeviceArray<IndexRange> out(1);
    prim::reduce(transformed(counting(1U), MakeUnitRange{}), out.data(), trial.n, {0, 1, 0},
                 ConcatenateRanges{invalid_call_count.data()});
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), {{0, static_cast<unsigned>(trial.n) + 1, 0}}));
    EXPECT_EQ(invalid_call_count.read_element(0), 0U);
  });
}

TEST(Reduce, FloatSumIsBitwiseReproducibleAtAnyAlignment) {
  for (const std::size_t n : {std::size_t{3'001}, std::size_t{7'001}, std::size_t{100'003}, std::size_t{1'049'810}}) {
    Trial trial{n, std::mt19937_64(1)};
    const auto values =
        trial.generate_values<float>([&] { return std::uniform_real_distribution<float>(-1, 1)(trial.random_engine); });
    const DeviceArray<float> sums(4);
    for (std::size_t offset = 0; offset < 4; ++offset) {
      prim::reduce(DeviceArray(values, offset).data(), sums.data() + offset, n);
    }
    EXPECT_TRUE(is_bitwise_equal(sums.read_elements(), std::vector(4, sums.read_element(0))));
    EXPECT_NEAR(sums.read_element(0), std::accumulate(values.begin(), values.end(), 0.0), 1e-3);
  }
}

}  // namespace
}  // namespace prim::testing
