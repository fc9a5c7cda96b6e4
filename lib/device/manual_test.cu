// Tests the examples that docs/keyed.md quotes.
#include <cstddef>
#include <vector>

#include "lib/device/reduce_by_key.cuh"
#include "lib/device/segmented_reduce.cuh"
#include "lib/device/sort.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

void sum_by_group(unsigned* keys, unsigned* values, unsigned* group_keys, unsigned* group_sums,
                  std::size_t* group_count, std::size_t n) {
  prim::sort_pairs(keys, values, n);
  prim::reduce_by_key(keys, values, group_keys, group_sums, group_count, n);
}

void multiply_csr(const int* row_offsets, const int* columns, const float* values, const float* x, float* y,
                  std::size_t nonzero_count, std::size_t row_count) {
  const auto multiply = [] __device__(float a, float b) -> float { return a * b; };
  const auto products = prim::transformed(prim::zip(values, prim::permuted(x, columns)), multiply);
  prim::segmented_reduce(products, row_offsets, y, nonzero_count, row_count);
}

TEST(Manual, GroupBySumsEachKey) {
  const DeviceArray keys(std::vector<unsigned>{7, 2, 7, 9, 2});
  const DeviceArray values(std::vector<unsigned>{1, 2, 3, 4, 5});
  const DeviceArray<unsigned> group_keys(3);
  const DeviceArray<unsigned> group_sums(3);
  const DeviceArray<std::size_t> group_count(1);
  sum_by_group(keys.data(), values.data(), group_keys.data(), group_sums.data(), group_count.data(), 5);
  EXPECT_EQ(group_count.read_element(0), 3U);
  EXPECT_EQ(group_keys.read_elements(), (std::vector<unsigned>{2, 7, 9}));
  EXPECT_EQ(group_sums.read_elements(), (std::vector<unsigned>{7, 4, 4}));
}

TEST(Manual, CsrProductHandlesAnEmptyRow) {
  const DeviceArray row_offsets(std::vector<int>{0, 2, 2, 3});
  const DeviceArray columns(std::vector<int>{0, 2, 1});
  const DeviceArray values(std::vector<float>{1, 2, 3});
  const DeviceArray x(std::vector<float>{10, 20, 30});
  const DeviceArray<float> y(3);
  multiply_csr(row_offsets.data(), columns.data(), values.data(), x.data(), y.data(), 3, 3);
  EXPECT_EQ(y.read_elements(), (std::vector<float>{70, 0, 60}));
}

}  // namespace
}  // namespace prim::testing
