#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/device/segmented_reduce.cuh"
#include "lib/testing/segments.cuh"
#include "lib/testing/testing.cuh"
#include "reference/permutation.h"
#include "reference/reduce.h"

namespace prim::testing {
namespace {

// Compares segmented_reduce of misaligned `values` with the oracle, using exactly the documented amount of scratch.
template <class In, class Offset, class T, class Op>
void expect_segmented_reduce_matches(Trial& trial, const std::vector<In>& values, const std::vector<Offset>& offsets,
                                     T init, Op op) {
  const std::size_t segment_count = offsets.size() - 1;
  const std::size_t scratch_bytes = segmented_reduce_scratch_bytes<T>(values.size());
  const DeviceArray<std::byte> scratch(scratch_bytes);
  const DeviceArray<T> out(segment_count, trial.generate_offset());
  segmented_reduce(DeviceArray(values, trial.generate_offset()).data(), DeviceArray(offsets).data(), out.data(),
                   values.size(), segment_count, init, op, {nullptr, {scratch.data(), scratch_bytes}});
  std::vector<T> expected(segment_count);
  reference::segmented_reduce(std::vector<T>(values.begin(), values.end()).data(), offsets.data(), expected.data(),
                              segment_count, init, op);
  EXPECT_TRUE(is_bitwise_equal(out.read_elements(), expected));
}

void expect_segments_compose(Trial& trial, const std::vector<unsigned>& offsets) {
  expect_segmented_reduce_matches(trial, generate_affine_maps(trial), offsets, 0x30005U, ComposeAffineMaps{});
}

TEST(SegmentedReduce, PreservesOperandOrder) { for_each_segmentation(expect_segments_compose); }

TEST(SegmentedReduce, SumsBytesInAWiderTypeWith64BitOffsets) {
  for_each_segmentation([](Trial& trial, const std::vector<unsigned>& offsets) {
    expect_segmented_reduce_matches(trial, trial.generate_arbitrary_values<unsigned char>(),
                                    std::vector<long long>(offsets.begin(), offsets.end()), 1LL << 40, Plus{});
  });
}

TEST(SegmentedReduce, IgnoresElementsOutsideTheSegments) {
  Trial trial{30'000, std::mt19937_64(1)};
  expect_segments_compose(trial, {7168, 7168, 7169, 14'336, 14'336, 21'505});
  expect_segments_compose(trial, {29'999, 29'999});
  expect_segments_compose(trial, {5});
}

TEST(SegmentedReduce, DividesManyEmptySegmentsAmongBlocks) {
  for (const unsigned empty_offset : {0U, 7168U, 10'000U, 20'000U}) {
    Trial trial{20'000, std::mt19937_64(empty_offset)};
    std::vector<unsigned> offsets = generate_skewed_offsets(trial, 40);
    offsets.insert(std::ranges::lower_bound(offsets, empty_offset), 3 * detail::kSegmentsPerGroup + 5, empty_offset);
    expect_segments_compose(trial, offsets);
  }
  Trial trial{0, std::mt19937_64(0)};
  expect_segments_compose(trial, std::vector(2 * detail::kSegmentsPerGroup + 2, 0U));
}

// At most one of these segments ends in each tile. Otherwise they would race for the unspecified carry of that tile.
TEST(SegmentedReduce, StaysInBoundsWithInvalidOffsets) {
  Trial trial{20'000, std::mt19937_64(2)};
  const DeviceArray<unsigned> values(generate_affine_maps(trial));
  const DeviceArray<unsigned> offsets(std::vector{19'000U, 3U, ~0U, 20'001U, 8000U, 15'000U});
  const DeviceArray<unsigned> out(std::vector(7, 9U));
  segmented_reduce(values.data(), offsets.data(), out.data() + 1, trial.n, 5, 0, ComposeAffineMaps{});
  EXPECT_EQ(out.read_element(0), 9U);
  EXPECT_EQ(out.read_element(6), 9U);
}

TEST(SegmentedReduce, ThrowsIfOffsetsLackTheLastEntry) {
  const DeviceArray<unsigned> data(std::vector(3, 0U));
  EXPECT_THROW(segmented_reduce(data.data(), std::span(data.data(), 3), data.data(), 3, 3, 0, ComposeAffineMaps{}),
               Error);
}

// An element of the maximum supported size. Its tiles are so small that segments span several blocks of carries.
struct PaddedRange {
  IndexRange range;
  std::array<unsigned, 13> padding;
};

struct MakePaddedRange {
  __device__ PaddedRange operator()(unsigned index) const { return {MakeUnitRange{}(index), {}}; }
};

// Concatenates adjacent ranges. A range with 1 error is `init`, and is an identity on the left.
struct ConcatenatePaddedRanges {
  ConcatenateRanges concatenate;

  __device__ PaddedRange operator()(const PaddedRange& left, const PaddedRange& right) const {
    return left.range.error_count == 1 ? right : PaddedRange{concatenate(left.range, right.range), {}};
  }
};

TEST(SegmentedReduce, CallsTheOperatorOnlyOnAdjacentRangesOfMaxSizeElements) {
  const std::vector<unsigned> offsets{0, 3, 700, 700, 266'000, 266'500, 267'001};
  const std::size_t segment_count = offsets.size() - 1;
  const DeviceArray<unsigned> invalid_call_count(std::vector{0U});
  const DeviceArray<PaddedRange> out(segment_count);
  constexpr IndexRange kInit{0, 0, 1};
  segmented_reduce(transformed(counting(0U), MakePaddedRange{}), DeviceArray(offsets).data(), out.data(),
                   offsets.back(), segment_count, {kInit, {}}, ConcatenatePaddedRanges{{invalid_call_count.data()}});
  std::vector<IndexRange> actual;
  std::vector<IndexRange> expected;
  for (std::size_t i = 0; i < segment_count; ++i) {
    actual.push_back(out.read_element(i).range);
    expected.push_back(offsets[i] < offsets[i + 1] ? IndexRange{offsets[i], offsets[i + 1], 0} : kInit);
  }
  EXPECT_TRUE(is_bitwise_equal(actual, expected));
  EXPECT_EQ(invalid_call_count.read_element(0), 0U);
}

// The host cannot deduce the lambda's return type.
void multiply_csr(const unsigned* offsets, const int* columns, const float* values, const float* x, float* y,
                  std::size_t n, std::size_t row_count) {
  const auto multiply = [] __device__(float value, float operand) { return value * operand; };
  segmented_reduce(transformed(zip(values, permuted(x, columns)), multiply), offsets, y, n, row_count);
}

TEST(SegmentedReduce, MultipliesACsrMatrix) {
  Trial trial{25'000, std::mt19937_64(3)};
  const std::vector<unsigned> offsets = generate_skewed_offsets(trial, 200);
  const std::size_t row_count = offsets.size() - 1;
  const auto values = trial.generate_small_values<float>();
  const auto x = trial.generate_small_values<float>();
  const auto columns = trial.generate_values<int>([&] { return static_cast<int>(trial.random_engine() % trial.n); });
  const DeviceArray<float> y(row_count);
  multiply_csr(DeviceArray(offsets).data(), DeviceArray(columns).data(), DeviceArray(values).data(),
               DeviceArray(x).data(), y.data(), trial.n, row_count);
  std::vector<float> expected(row_count);
  reference::multiply_csr(std::vector<int>(offsets.begin(), offsets.end()).data(), columns.data(), values.data(),
                          x.data(), expected.data(), row_count);
  EXPECT_EQ(y.read_elements(), expected);
}

TEST(SegmentedReduce, FloatBitsDoNotDependOnAlignment) {
  Trial trial{40'000, std::mt19937_64(4)};
  const std::vector<unsigned> offsets = generate_skewed_offsets(trial, 10'000);
  const auto values =
      trial.generate_values<float>([&] { return std::normal_distribution<float>{}(trial.random_engine); });
  const auto compute_sums = [&](std::size_t misalignment) {
    const DeviceArray<float> out(offsets.size() - 1);
    segmented_reduce(DeviceArray(values, misalignment).data(), DeviceArray(offsets).data(), out.data(), trial.n,
                     offsets.size() - 1);
    return out.read_elements();
  };
  EXPECT_TRUE(is_bitwise_equal(compute_sums(0), compute_sums(1)));
}

}  // namespace
}  // namespace prim::testing
