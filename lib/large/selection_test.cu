// Tests arg_max, partition, unique and top_k on more than 2^32 elements.
#include "lib/device/arg_reduce.cuh"
#include "lib/device/top_k.cuh"
#include "lib/device/unique.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

constexpr std::size_t kSelectionSize = (std::size_t{1} << 32) + 12'345;
constexpr std::size_t kFirstPeakIndex = (std::size_t{1} << 32) + 77;

// The input is 0, 1, 0, 1, ..., except for a 2 at kFirstPeakIndex and at every 1,000th index after it.
struct ComputeParityOrPeak {
  __host__ __device__ unsigned char operator()(std::size_t index) const {
    return static_cast<unsigned char>(index >= kFirstPeakIndex && (index - kFirstPeakIndex) % 1000 == 0 ? 2
                                                                                                        : index % 2);
  }
};
constexpr std::size_t kPeakCount = 13;

struct IsPeak {
  __host__ __device__ bool operator()(unsigned char value) const { return value == 2; }
};

class LargeSelection : public ::testing::Test {
 protected:
  void SetUp() override {
    if (query_free_bytes() < 3 * kSelectionSize) GTEST_SKIP() << "needs 13 GB of GPU memory";
    input_ = std::make_unique<DeviceArray<unsigned char>>(kSelectionSize);
    prim::transform(counting(), input_->data(), kSelectionSize, ComputeParityOrPeak{});
  }

  void TearDown() override { release_scratch(); }

  std::unique_ptr<DeviceArray<unsigned char>> input_;
};

TEST_F(LargeSelection, ArgMaxReturnsA64BitIndex) {
  const DeviceArray<std::size_t> index(1);
  arg_max(input_->data(), discard(), index.data(), kSelectionSize);
  EXPECT_EQ(index.read_element(0), kFirstPeakIndex);
}

TEST_F(LargeSelection, PartitionAndUniqueUse64BitOffsets) {
  const DeviceArray<unsigned char> out(kSelectionSize);
  const DeviceArray<std::size_t> count(1);
  prim::partition(input_->data(), discard(), out.data(), count.data(), kSelectionSize, IsPeak{});
  EXPECT_EQ(count.read_element(0), kPeakCount);
  EXPECT_EQ(out.read_elements(kFirstPeakIndex - 2, 4), (std::vector<unsigned char>{1, 0, 0, 1}));

  prim::unique(input_->data(), out.data(), count.data(), kSelectionSize);
  EXPECT_EQ(count.read_element(0), kSelectionSize);
  EXPECT_EQ(out.read_elements(kFirstPeakIndex - 2, 4), (std::vector<unsigned char>{1, 0, 2, 0}));
}

// Without the chunk filter, a block counts more keys in one bin than the low histogram holds.
TEST_F(LargeSelection, TopKReturns64BitIndicesWithAndWithoutTheChunkFilter) {
  using namespace detail;
  constexpr std::size_t kSelectedCount = 1000;
  std::vector<std::size_t> expected(kSelectedCount);
  for (std::size_t rank = 0; rank < kSelectedCount; ++rank)
    expected[rank] = rank < kPeakCount ? kFirstPeakIndex + 1000 * rank : 2 * (rank - kPeakCount) + 1;
  for (const int chunk_bits : {compute_chunk_bits(kSelectionSize, kSelectedCount), 0}) {
    const DeviceArray<std::size_t> indices{std::vector<std::size_t>(kSelectedCount)};
    DeviceProperties device = query_current_device();
    device.sm_count = std::min<std::size_t>(device.sm_count, 64);
    launch_top_k(make_view(input_->data()), counting(), discard(), make_view(indices.data()), kSelectionSize,
                 kSelectedCount, Order::kDescending, chunk_bits, {}, device);
    EXPECT_EQ(indices.read_elements(), expected);
  }
}

}  // namespace
}  // namespace prim::testing
