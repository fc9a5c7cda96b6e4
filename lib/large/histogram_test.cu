// Tests histograms of more than 2^32 samples, on each path.
#include "lib/device/histogram.cuh"
#include "lib/device/reduce.cuh"
#include "lib/testing/testing.cuh"

namespace prim::testing {
namespace {

// Sample i is (i % period + 1) * stride - 1.
struct ComputePeriodicSample {
  std::size_t period;
  std::size_t stride;

  __host__ __device__ std::size_t operator()(std::size_t index) const { return (index % period + 1) * stride - 1; }
};

// Compares a bin's count with the number of the first `n` periodic samples in that bin.
struct IsIncorrectPeriodicCount {
  ComputePeriodicSample samples;
  std::size_t n;

  __host__ __device__ bool operator()(std::size_t bin, std::size_t count) const {
    const bool is_used = (bin + 1) % samples.stride == 0;
    return count != (is_used ? n / samples.period + (bin / samples.stride < n % samples.period ? 1 : 0) : 0);
  }
};

constexpr std::size_t kSampleCount = (std::size_t{1} << 32) + 12'345;

TEST(LargeHistogram, CountsBytesBeyond32Bits) {
  if (query_free_bytes() < kSampleCount + (1U << 30)) GTEST_SKIP() << "needs 6 GB of GPU memory";
  const DeviceArray<unsigned char> bytes(kSampleCount);
  const DeviceArray<std::size_t> counts(3);
  detail::check_status(cudaMemset(bytes.data(), 1, kSampleCount), "cudaMemset");
  detail::check_status(cudaMemset(bytes.data() + kSampleCount - 100, 2, 100), "cudaMemset");
  prim::histogram(bytes.data(), counts.data(), kSampleCount, 3);
  EXPECT_EQ(counts.read_elements(), (std::vector<std::size_t>{0, kSampleCount - 100, 100}));
}

TEST(LargeHistogram, CountsGeneratedSamplesBeyond32Bits) {
  for (const std::size_t bin_count : {251UL, 251UL << 8, 251UL << 12, 251UL << 18, 251UL << 21}) {
    if (query_free_bytes() < 2 * sizeof(std::size_t) * bin_count + (1U << 30))
      GTEST_SKIP() << "needs 10 GB of GPU memory";
    const DeviceArray<std::size_t> counts(bin_count);
    const DeviceArray<std::size_t> error_count(1);
    for (const std::size_t period : {1U, 251U}) {
      const ComputePeriodicSample samples{period, bin_count / period};
      prim::histogram(transformed(counting(), samples), counts.data(), kSampleCount, bin_count);
      prim::reduce(transformed(zip(counting(), counts.data()), IsIncorrectPeriodicCount{samples, kSampleCount}),
                   error_count.data(), bin_count);
      EXPECT_EQ(error_count.read_element(0), 0U) << "bin_count = " << bin_count << ", period = " << period;
    }
  }
  release_scratch();
}

}  // namespace
}  // namespace prim::testing
