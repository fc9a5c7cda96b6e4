#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include "lib/device/reduce_by_key.cuh"
#include "lib/device/scan_by_key.cuh"
#include "lib/testing/segments.cuh"
#include "lib/testing/testing.cuh"
#include "reference/scan.h"
#include "reference/zip.h"

namespace prim::testing {
namespace {

// A simulated device on which a few tiles suffice for runs to be staged.
constexpr detail::DeviceProperties kSingleSmDevice{1, 0, 0};

// Ignores the low byte, so that the keys of a run differ.
struct HaveEqualHighBytes {
  __host__ __device__ bool operator()(unsigned left, unsigned right) const { return left >> 8 == right >> 8; }
};

// Returns keys whose runs under HaveEqualHighBytes are the non-empty segments of `offsets`.
std::vector<unsigned> generate_run_keys(Trial& trial, const std::vector<unsigned>& offsets) {
  std::vector<unsigned> keys = expand_offsets<unsigned>(offsets);
  for (unsigned& key : keys) key = key << 8 | static_cast<unsigned>(trial.random_engine() % 256);
  return keys;
}

// Returns offsets for over 64 tiles, in which ranges of short runs alternate with long runs.
std::vector<unsigned> generate_mixed_offsets(Trial& trial) {
  std::vector<unsigned> offsets = generate_skewed_offsets(trial, 20'000);
  for (unsigned offset = 0; offset < trial.n; offset += offset % 70'000 < 3000 ? 2 : 67'000) offsets.push_back(offset);
  std::ranges::sort(offsets);
  return offsets;
}

// Compares the outputs of reduce_runs(keys, values, out_keys, out_values, count) with the oracle. Each output array has
// exactly one element for each run.
template <class Key, class T, class Op, class KeyEqual, class ReduceRuns>
void expect_reduced_runs_match(Trial& trial, const std::vector<Key>& keys, const std::vector<T>& values, Op op,
                               KeyEqual equal, ReduceRuns reduce_runs) {
  std::vector<Key> expected_keys(trial.n);
  std::vector<T> expected_values(trial.n);
  std::size_t run_count = 0;
  reference::reduce_by_key(keys.data(), values.data(), expected_keys.data(), expected_values.data(), &run_count,
                           trial.n, op, equal);
  expected_keys.resize(run_count);
  expected_values.resize(run_count);

  const DeviceArray<Key> out_keys(run_count, trial.generate_offset());
  const DeviceArray<T> out_values(run_count, trial.generate_offset());
  const DeviceArray<std::size_t> count(1);
  reduce_runs(DeviceArray(keys, trial.generate_offset()).data(), DeviceArray(values, trial.generate_offset()).data(),
              out_keys.data(), out_values.data(), count.data());
  EXPECT_EQ(count.read_element(0), run_count);
  EXPECT_TRUE(is_bitwise_equal(out_keys.read_elements(), expected_keys));
  EXPECT_TRUE(is_bitwise_equal(out_values.read_elements(), expected_values));
}

TEST(ReduceByKey, PreservesOperandOrderAndOutputsFirstKeys) {
  for_each_segmentation([](Trial& trial, const std::vector<unsigned>& offsets) {
    expect_reduced_runs_match(trial, generate_run_keys(trial, offsets), generate_affine_maps(trial),
                              ComposeAffineMaps{}, HaveEqualHighBytes{}, [&](auto... arguments) {
                                reduce_by_key(arguments..., trial.n, ComposeAffineMaps{}, HaveEqualHighBytes{});
                              });
  });
}

TEST(ReduceByKey, MixesStagedAndWaitingTilesWithinItsScratch) {
  Trial trial{350'001, std::mt19937_64(1)};
  const std::size_t scratch_bytes = reduce_by_key_scratch_bytes<unsigned>(trial.n);
  const DeviceArray<std::byte> scratch(scratch_bytes);
  expect_reduced_runs_match(
      trial, generate_run_keys(trial, generate_mixed_offsets(trial)), generate_affine_maps(trial), ComposeAffineMaps{},
      HaveEqualHighBytes{},
      [&](unsigned* keys, unsigned* values, unsigned* out_keys, unsigned* out_values, std::size_t* count) {
        using detail::make_view;
        detail::dispatch_reduce_by_key<unsigned>(
            make_view(keys), make_view(values), make_view(out_keys), make_view(out_values), count, trial.n,
            ComposeAffineMaps{}, HaveEqualHighBytes{}, {nullptr, {scratch.data(), scratch_bytes}}, kSingleSmDevice);
      });
}

struct DivideIndex {
  unsigned divisor;

  __device__ unsigned operator()(unsigned index) const { return index / divisor + 1; }
};

// Counts the calls whose operands are not the keys of adjacent elements of DivideIndex.
struct CompareAdjacentKeys {
  unsigned* invalid_call_count;

  __device__ bool operator()(unsigned left, unsigned right) const {
    if (left == 0 || right - left > 1) atomicAdd(invalid_call_count, 1U);
    return left == right;
  }
};

TEST(ReduceByKey, CallsItsFunctionsOnlyOnAdjacentElements) {
  constexpr unsigned kSize = 10'001;
  for (const unsigned run_length : {1U, 7U, 4000U}) {
    std::vector<IndexRange> expected;
    for (unsigned begin = 0; begin < kSize; begin += run_length)
      expected.push_back({begin, std::min(begin + run_length, kSize), 0});
    const DeviceArray<unsigned> invalid_call_count(std::vector{0U});
    const DeviceArray<unsigned> out_keys(expected.size());
    const DeviceArray<IndexRange> out_values(expected.size());
    reduce_by_key(transformed(counting(0U), DivideIndex{run_length}), transformed(counting(0U), MakeUnitRange{}),
                  out_keys.data(), out_values.data(), DeviceArray<std::size_t>(1).data(), kSize,
                  ConcatenateRanges{invalid_call_count.data()}, CompareAdjacentKeys{invalid_call_count.data()});
    EXPECT_TRUE(is_bitwise_equal(out_values.read_elements(), expected));
    EXPECT_EQ(invalid_call_count.read_element(0), 0U);
  }
}

// The key has two columns, and the host cannot deduce the type of the first.
void sum_runs_of_key_pairs(const unsigned* keys, const float* values, float* sums, std::size_t* count, std::size_t n) {
  const auto get_high_bytes = [] __device__(unsigned key) { return key >> 8; };
  const DeviceArray<unsigned> first_column(n);
  const DeviceArray<double> second_column(n);
  reduce_by_key(zip(transformed(keys, get_high_bytes), constant(1.0)), values,
                zip(first_column.data(), second_column.data()), sums, count, n);
}

TEST(ReduceByKey, FloatBitsDoNotDependOnAlignment) {
  Trial trial{30'000, std::mt19937_64(4)};
  const auto keys = generate_run_keys(trial, {0, 5, 300, 301, 20'000, 30'000});
  const auto values =
      trial.generate_values<float>([&] { return std::normal_distribution<float>{}(trial.random_engine); });
  const auto compute_sums = [&](std::size_t misalignment) {
    const DeviceArray<float> sums(5);
    const DeviceArray<std::size_t> count(1);
    sum_runs_of_key_pairs(DeviceArray(keys).data(), DeviceArray(values, misalignment).data(), sums.data(), count.data(),
                          trial.n);
    EXPECT_EQ(count.read_element(0), 5U);
    EXPECT_EQ(sums.read_element(2), values[300]);
    return sums.read_elements();
  };
  EXPECT_TRUE(is_bitwise_equal(compute_sums(0), compute_sums(1)));
}

TEST(RunLengthEncode, MatchesTheOracle) {
  for_each_segmentation([](Trial& trial, const std::vector<unsigned>& offsets) {
    expect_reduced_runs_match(
        trial, expand_offsets<unsigned char>(offsets), std::vector(trial.n, 1), Plus{}, Equal{},
        [&](unsigned char* in, int* /*values*/, auto... outputs) { run_length_encode(in, outputs..., trial.n); });
  });
}

TEST(RunLengthEncode, MixesStagedAndWaitingTilesWithinItsScratch) {
  Trial trial{500'001, std::mt19937_64(2)};
  const std::size_t scratch_bytes = run_length_encode_scratch_bytes(trial.n);
  const DeviceArray<std::byte> scratch(scratch_bytes);
  expect_reduced_runs_match(
      trial, expand_offsets<unsigned char>(generate_mixed_offsets(trial)), std::vector(trial.n, 1), Plus{}, Equal{},
      [&](unsigned char* in, int* /*values*/, unsigned char* out_values, int* out_lengths, std::size_t* count) {
        using detail::make_view;
        detail::dispatch_reduce_by_key<std::size_t>(
            make_view(in), constant(std::size_t{1}), make_view(out_values), make_view(out_lengths), count, trial.n,
            detail::AddRunLengths{}, Equal{}, {nullptr, {scratch.data(), scratch_bytes}}, kSingleSmDevice);
      });
}

TEST(ScanByKey, InclusiveScanPreservesOperandOrderWithinItsScratch) {
  for_each_segmentation([](Trial& trial, const std::vector<unsigned>& offsets) {
    const auto keys = generate_run_keys(trial, offsets);
    auto maps = generate_affine_maps(trial);
    const std::size_t scratch_bytes = scan_by_key_scratch_bytes<unsigned>(trial.n);
    const DeviceArray<std::byte> scratch(scratch_bytes);
    const DeviceArray<unsigned> out(trial.n, trial.generate_offset());
    inclusive_scan_by_key(DeviceArray(keys, trial.generate_offset()).data(), DeviceArray(maps).data(), out.data(),
                          trial.n, ComposeAffineMaps{}, HaveEqualHighBytes{},
                          {nullptr, {scratch.data(), scratch_bytes}});
    reference::inclusive_scan_by_key(keys.data(), maps.data(), maps.data(), trial.n, ComposeAffineMaps{},
                                     HaveEqualHighBytes{});
    EXPECT_TRUE(is_bitwise_equal(out.read_elements(), maps));
  });
}

TEST(ScanByKey, ExclusiveScanPreservesOperandOrderInPlace) {
  constexpr unsigned kInit = 0x30005;
  for_each_segmentation([&](Trial& trial, const std::vector<unsigned>& offsets) {
    const auto keys = generate_run_keys(trial, offsets);
    const auto maps = generate_affine_maps(trial);
    const DeviceArray<unsigned> data(maps, trial.generate_offset());
    exclusive_scan_by_key(DeviceArray(keys).data(), data.data(), data.data(), trial.n, kInit, ComposeAffineMaps{},
                          HaveEqualHighBytes{});
    std::vector<unsigned> expected(trial.n);
    reference::exclusive_scan_by_key(keys.data(), maps.data(), expected.data(), trial.n, kInit, ComposeAffineMaps{},
                                     HaveEqualHighBytes{});
    EXPECT_TRUE(is_bitwise_equal(data.read_elements(), expected));
  });
}

}  // namespace
}  // namespace prim::testing
