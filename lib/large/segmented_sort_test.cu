// Tests segmented sorts whose indices reach or exceed the range of 32 bits. The results are verified on the device.
#include <climits>

#include "lib/device/reduce.cuh"
#include "lib/device/segmented_sort.cuh"
#include "lib/device/transform.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// Divides `n` keys into one segment of `first_length` keys, followed by segments of `length` keys.
struct SortedSegmentLayout {
  std::size_t n;
  std::size_t first_length;
  std::size_t length;

  [[nodiscard]] __host__ __device__ std::size_t get_segment(std::size_t index) const {
    return index < first_length ? 0 : 1 + (index - first_length) / length;
  }

  // Returns the offset of `segment`.
  __host__ __device__ std::size_t operator()(std::size_t segment) const {
    return segment == 0 ? 0 : detail::select_min(first_length + (segment - 1) * length, n);
  }
};

struct HashSegmentedKey {
  __host__ __device__ std::size_t operator()(std::size_t bits) const {
    bits = (bits + 1) * 0x9e3779b97f4a7c15;
    return (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9 >> 32;
  }
};

// The sum of these hashes changes if a key is lost, or moves to another segment.
struct HashKeyAndSegment {
  SortedSegmentLayout layout;

  __host__ __device__ std::size_t operator()(std::size_t index, std::size_t key) const {
    return HashSegmentedKey{}(layout.get_segment(index) << 32 | key);
  }
};

struct IsInvertedWithinSegment {
  SortedSegmentLayout layout;

  __host__ __device__ bool operator()(std::size_t index, std::size_t key, std::size_t next_key) const {
    return next_key < key && layout.get_segment(index) == layout.get_segment(index + 1);
  }
};

template <class Key>
void expect_sorted_layout(const SortedSegmentLayout& layout) {
  const std::size_t segment_count = layout.get_segment(layout.n - 1) + 1;
  const std::size_t required_bytes =
      layout.n * sizeof(Key) + segmented_sort_scratch_bytes<Key>(layout.n, segment_count);
  if (query_free_bytes() < required_bytes + required_bytes / 8) {
    GTEST_SKIP() << "needs " << required_bytes << " bytes of GPU memory";
  }
  const DeviceArray<Key> keys(layout.n);
  const auto compute_sum = [](auto in, std::size_t n) {
    const DeviceArray<std::size_t> sum(1);
    prim::reduce(in, sum.data(), n);
    return sum.read_element(0);
  };
  prim::transform(counting(), keys.data(), layout.n, HashSegmentedKey{});
  const auto hashes = transformed(zip(counting(), keys.data()), HashKeyAndSegment{layout});
  const std::size_t expected_hash = compute_sum(hashes, layout.n);

  segmented_sort_keys(keys.data(), transformed(counting(), layout), layout.n, segment_count);
  EXPECT_EQ(compute_sum(hashes, layout.n), expected_hash);
  EXPECT_EQ(compute_sum(transformed(zip(counting(), keys.data(), keys.data() + 1), IsInvertedWithinSegment{layout}),
                        layout.n - 1),
            0U);
  release_scratch();
}

TEST(LargeSegmentedSort, SortsLongAndShortSegmentsBeyond32Bits) {
  constexpr std::size_t kFirstLength = (std::size_t{1} << 32) + 12'345;
  expect_sorted_layout<unsigned char>({.n = kFirstLength + 1'000'000, .first_length = kFirstLength, .length = 37});
  expect_sorted_layout<unsigned char>({.n = kFirstLength + 1'000'000, .first_length = 5, .length = 100'003});
}

TEST(LargeSegmentedSort, PartitionPassSupportsItsMaxSize) {
  expect_sorted_layout<unsigned>({.n = INT_MAX, .first_length = 10'000'019, .length = 100'003});
}

}  // namespace
}  // namespace prim::testing
