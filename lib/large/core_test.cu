// Tests input sizes that overflow 32-bit offsets or exceed the precision of a float accumulator. The tests use 1-byte
// elements where possible, to limit their GPU memory use.
#include <climits>
#include <cuda/functional>
#include <cuda/std/functional>

#include "lib/prim.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

constexpr std::size_t kLargeSize = (std::size_t{1} << 32) + 12'345;

TEST(LargeInput, MaximumOfAllNonNegativeInts) {
  const DeviceArray<int> out(1);
  prim::reduce(counting(0), out.data(), INT_MAX, 0, cuda::maximum<>{});
  EXPECT_EQ(out.read_element(0), INT_MAX - 1);
}

TEST(LargeInput, FloatSumIsExactBeyondMantissaRange) {
  const DeviceArray<float> out(1);
  prim::reduce(constant(1.0F), out.data(), 1 << 25);
  EXPECT_EQ(out.read_element(0), 1 << 25);
}

TEST(LargeInput, ExclusiveScanInPlace) {
  constexpr std::size_t kSize = 1 << 26;
  const DeviceArray<int> data(kSize);
  prim::fill(data.data(), kSize, 1);
  prim::exclusive_scan(data.data(), data.data(), kSize);
  EXPECT_EQ(data.read_element(kSize - 1), 67'108'863);
}

class Beyond32BitIndexTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (query_free_bytes() < 4 * kLargeSize) GTEST_SKIP() << "needs 18 GB of GPU memory";
  }

  void TearDown() override { release_scratch(); }

  template <class In>
  static std::size_t compute_sum(In in, std::size_t n = kLargeSize) {
    const DeviceArray<std::size_t> out(1);
    prim::reduce(in, out.data(), n);
    return out.read_element(0);
  }
};

// Returns `index` modulo 251. 251 does not divide 2^32, so an index that is truncated to 32 bits gives a different
// value.
struct ComputeResidue {
  __host__ __device__ unsigned char operator()(std::size_t index) const {
    return static_cast<unsigned char>(index % 251);
  }
};

// Returns the sum of the residues of the first `count` indices.
struct SumResidues {
  __host__ __device__ std::size_t operator()(std::size_t count) const {
    const std::size_t remainder = count % 251;
    return count / 251 * (250 * 251 / 2) + (remainder * remainder - remainder) / 2;
  }
};

struct HasDifferentLowByte {
  __host__ __device__ bool operator()(unsigned char actual, std::size_t expected) const {
    return actual != expected % 256;
  }
};

TEST_F(Beyond32BitIndexTest, TransformReduceAndScan) {
  const DeviceArray<unsigned char> data(kLargeSize);
  prim::transform(counting(), data.data(), kLargeSize, ComputeResidue{});
  EXPECT_EQ(data.read_element(kLargeSize - 1), ComputeResidue{}(kLargeSize - 1));
  EXPECT_EQ(compute_sum(data.data()), SumResidues{}(kLargeSize));
  prim::exclusive_scan(data.data(), data.data(), kLargeSize);
  EXPECT_EQ(compute_sum(transformed(zip(data.data(), transformed(counting(), SumResidues{})), HasDifferentLowByte{})),
            0U);
}

struct AlwaysTrue {
  __host__ __device__ bool operator()(unsigned char /*value*/) const { return true; }
};

TEST_F(Beyond32BitIndexTest, CompactAndSort) {
  const DeviceArray<unsigned char> data(kLargeSize);
  const DeviceArray<std::size_t> count(1);
  compact(transformed(counting(), ComputeResidue{}), data.data(), count.data(), kLargeSize, AlwaysTrue{});
  EXPECT_EQ(count.read_element(0), kLargeSize);
  EXPECT_EQ(data.read_element(kLargeSize - 1), ComputeResidue{}(kLargeSize - 1));
  sort_keys(data.data(), kLargeSize);
  EXPECT_EQ(compute_sum(data.data()), SumResidues{}(kLargeSize));
  EXPECT_EQ(compute_sum(transformed(zip(data.data(), data.data() + 1), cuda::std::greater<>{}), kLargeSize - 1), 0U);
}

// Returns a hash of `index`. If `is_skewed`, the hashes have all magnitudes, and many are equal.
struct HashIndex {
  bool is_skewed;

  __host__ __device__ unsigned operator()(std::size_t index) const {
    std::size_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return static_cast<unsigned>(bits >> 32) >> (is_skewed ? bits >> 27 & 31 : 0);
  }
};

// A missing or duplicated key changes the sum of the keys' hashes.
TEST_F(Beyond32BitIndexTest, RadixAndBucketSortSupportTheirMaxSizes) {
  if (query_free_bytes() < 10 * kLargeSize) GTEST_SKIP() << "needs 43 GB of GPU memory";
  const DeviceArray<unsigned> keys(kLargeSize);
  for (const std::size_t n : {kLargeSize, detail::LargeBucketSort<unsigned, detail::NoValue>::kMaxSize}) {
    for (const bool is_skewed : {false, true}) {
      prim::transform(counting(), keys.data(), n, HashIndex{is_skewed});
      const auto hashes = transformed(keys.data(), HashIndex{false});
      const std::size_t expected_hash_sum = compute_sum(hashes, n);
      sort_keys(keys.data(), n);
      EXPECT_EQ(compute_sum(hashes, n), expected_hash_sum);
      EXPECT_EQ(compute_sum(transformed(zip(keys.data(), keys.data() + 1), cuda::std::greater<>{}), n - 1), 0U);
    }
  }
}

// Returns 1 if `key` is not the key of `index`, or if the pair does not follow the previous pair in stable order.
struct IsInvalidPair {
  HashIndex compute_key;

  __host__ __device__ unsigned operator()(unsigned previous_key, unsigned previous_index, unsigned key,
                                          unsigned index) const {
    return key != compute_key(index) || previous_key > key || (previous_key == key && previous_index >= index) ? 1 : 0;
  }
};

void expect_stable_sort_of_pairs(std::size_t n) {
  const DeviceArray<unsigned> keys(n);
  const DeviceArray<unsigned> indices(n);
  const DeviceArray<unsigned> error_count(1);
  for (const bool is_skewed : {false, true}) {
    prim::transform(counting(), keys.data(), n, HashIndex{is_skewed});
    prim::copy(counting(0U), indices.data(), n);
    sort_pairs(keys.data(), indices.data(), n);
    const auto adjacent_pairs = zip(keys.data(), indices.data(), keys.data() + 1, indices.data() + 1);
    prim::reduce(transformed(adjacent_pairs, IsInvalidPair{{is_skewed}}), error_count.data(), n - 1);
    EXPECT_EQ(error_count.read_element(0), 0U);
  }
}

TEST(LargeInput, SortOfPairsIsStable) { expect_stable_sort_of_pairs(100'000'007); }

TEST(LargeInput, SortOfPairsIsStableAtAndAboveMaxBucketSortSize) {
  constexpr std::size_t kMaxBucketSortSize = detail::LargeBucketSort<unsigned, unsigned>::kMaxSize;
  if (query_free_bytes() < 20 * kMaxBucketSortSize) GTEST_SKIP() << "needs 24 GB of GPU memory";
  expect_stable_sort_of_pairs(kMaxBucketSortSize);
  expect_stable_sort_of_pairs(kMaxBucketSortSize + 1);
  release_scratch();
}

}  // namespace
}  // namespace prim::testing
