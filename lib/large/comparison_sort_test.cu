// Tests a sort by a comparator of more than 2^32 pairs.
#include "lib/device/comparison_sort.cuh"
#include "lib/device/reduce.cuh"
#include "lib/device/transform.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

struct ComputeScrambledByte {
  __host__ __device__ unsigned char operator()(std::size_t index) const {
    return static_cast<unsigned char>(index * 0x9e3779b97f4a7c15 >> 56);
  }
};

// Does not decrease with `index`, so that the values of equal keys are sorted after a stable sort.
struct ComputeCoarseIndex {
  __host__ __device__ unsigned char operator()(std::size_t index) const {
    return static_cast<unsigned char>(index >> 25);
  }
};

// The sum of these hashes identifies the multiset of pairs.
struct HashBytePair {
  __host__ __device__ std::size_t operator()(std::size_t key, std::size_t value) const {
    const std::size_t product = (key << 8 | value) * 0xbf58476d1ce4e5b9;
    return product ^ product >> 29;
  }
};

struct IsPairInversion {
  __host__ __device__ bool operator()(int key, int value, int next_key, int next_value) const {
    return next_key < key || (next_key == key && next_value < value);
  }
};

TEST(LargeComparisonSort, IsStableBeyond32Bits) {
  constexpr std::size_t kPairCount = (std::size_t{1} << 32) + 12'345;
  if (query_free_bytes() < 5 * kPairCount) GTEST_SKIP() << "needs 22 GB of GPU memory";
  const DeviceArray<unsigned char> keys(kPairCount);
  const DeviceArray<unsigned char> values(kPairCount);
  prim::transform(counting(), keys.data(), kPairCount, ComputeScrambledByte{});
  prim::transform(counting(), values.data(), kPairCount, ComputeCoarseIndex{});
  const DeviceArray<std::size_t> sum(1);
  const auto compute_sum = [&](auto in, std::size_t n) {
    prim::reduce(in, sum.data(), n);
    return sum.read_element(0);
  };
  const auto hashes = transformed(zip(keys.data(), values.data()), HashBytePair{});
  const std::size_t expected_hash = compute_sum(hashes, kPairCount);

  prim::sort_pairs(keys.data(), values.data(), kPairCount, Less{});
  EXPECT_EQ(compute_sum(hashes, kPairCount), expected_hash);
  const auto neighbors = zip(keys.data(), values.data(), keys.data() + 1, values.data() + 1);
  EXPECT_EQ(compute_sum(transformed(neighbors, IsPairInversion{}), kPairCount - 1), 0U);
  release_scratch();
}

}  // namespace
}  // namespace prim::testing
