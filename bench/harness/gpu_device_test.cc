// Tests the harness's GPU timing and verification. These tests require a physical GPU.
#include "bench/harness/gpu_device.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/harness/measure.h"
#include "bench/harness/test_kernels.h"
#include "bench/harness/test_problem.h"

namespace bench::testing {
namespace {

using ::testing::HasSubstr;

class GpuDeviceTest : public ::testing::Test {
 protected:
  std::string verify_solver(Solver solve) {
    register_solvers("test/scan/variant.cu", Processor::kGpu, {solve});
    const Job job{&problem,
                  &problem.variants.front(),
                  {.dtype = "f32", .input = "uniform", .size = size, .seed = 1},
                  Processor::kGpu};
    return BenchmarkRunner({.samples = 3}, gpu).measure(job)[0].value("error_message", "verified");
  }

  GpuInfo gpu = characterize_gpu();
  Problem problem = make_scan_problem({{.name = "variant"}});
  std::size_t size = 50'000;
};

TEST_F(GpuDeviceTest, CeilingsAreNearRatedBandwidth) {
  for (const double ceiling : {gpu.ceilings.copy, gpu.ceilings.read, gpu.ceilings.write}) {
    EXPECT_LT(ceiling, 1.05 * gpu.rated_bandwidth);  // The last few writes may still be in L2.
    EXPECT_GT(ceiling, 0.5 * gpu.rated_bandwidth);
  }
}

TEST_F(GpuDeviceTest, Fp32CeilingIsNearRatedThroughput) {
  int multiprocessor_count = 0;
  int clock_kilohertz = 0;
  ASSERT_EQ(cudaDeviceGetAttribute(&multiprocessor_count, cudaDevAttrMultiProcessorCount, 0), cudaSuccess);
  ASSERT_EQ(cudaDeviceGetAttribute(&clock_kilohertz, cudaDevAttrClockRate, 0), cudaSuccess);
  const int fmas_per_cycle = gpu.compute_capability <= 80 ? 64 : 128;
  const double rated_throughput = 2e3 * clock_kilohertz * multiprocessor_count * fmas_per_cycle;
  EXPECT_LT(gpu.ceilings.fp32, 1.3 * rated_throughput);  // A consumer GPU may exceed its rated clock.
  EXPECT_GT(gpu.ceilings.fp32, 0.6 * rated_throughput);
}

TEST_F(GpuDeviceTest, PinnedTransfersAreFasterThanPageableTransfers) {
  const Dataset data(problem.create_case({.dtype = "f32", .input = "uniform", .size = 20'000'000, .seed = 1}));
  const TransferTimes times = GpuDevice(gpu).measure_transfers(data).value();
  EXPECT_LT(times.pinned_seconds, times.pageable_seconds);
  EXPECT_GT(times.pinned_seconds, static_cast<double>(data.bytes_read()) / gpu.rated_bandwidth);
}

TEST_F(GpuDeviceTest, AcceptsCorrectKernel) {
  EXPECT_EQ(verify_solver(+[](const float* in, float* out, std::size_t n) { launch_serial_scan(in, out, n); }),
            "verified");
}

TEST_F(GpuDeviceTest, RejectsUnwrittenOutputAndOutOfBoundsWrite) {
  EXPECT_THAT(verify_solver(+[](const float* in, float* out, std::size_t n) { launch_serial_scan(in, out, n - 1); }),
              HasSubstr("was never written"));
  EXPECT_THAT(verify_solver(+[](const float* in, float* out, std::size_t n) { launch_serial_scan(in, out, n + 1); }),
              HasSubstr("past the end of out"));
}

TEST_F(GpuDeviceTest, RejectsUncheckedLaunchFailure) {
  EXPECT_THAT(verify_solver(+[](const float* in, float* out, std::size_t n) { launch_serial_scan(in, out, n, 2048); }),
              HasSubstr("CUDA error"));
}

TEST_F(GpuDeviceTest, RejectsWorkOnUnsynchronizedStream) {
  static cudaStream_t side_stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&side_stream, cudaStreamNonBlocking), cudaSuccess);
  EXPECT_THAT(verify_solver(
                  +[](const float* in, float* out, std::size_t n) { launch_serial_scan(in, out, n, 1, side_stream); }),
              HasSubstr("after the timer stopped"));
  cudaStreamDestroy(side_stream);
}

TEST_F(GpuDeviceTest, RejectsThrustWithAnOperatorThatIsNotAssociative) {
  problem.make_case = {make_weighted_scan_case};
  size = 2;
  EXPECT_EQ(verify_solver(scan_with_product_operator), "verified");
  size = 1000;
  EXPECT_THAT(verify_solver(scan_with_product_operator), HasSubstr("should be"));
}

}  // namespace
}  // namespace bench::testing
