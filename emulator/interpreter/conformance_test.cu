// Tests the asynchronous, matrix and texture instructions. The same tests also run on a physical GPU, which validates
// their expected values.
#ifndef __clang__  // clang-tidy cannot parse a __shared__ cuda::barrier.
#include "emulator/interpreter/async_conformance.cuh"
#endif
#include "emulator/interpreter/matrix_conformance.cuh"
#include "emulator/interpreter/texture_conformance.cuh"

namespace {

class RequiresHopper : public ::testing::Environment {
  void SetUp() override {
    int major = 0;
    ASSERT_EQ(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), cudaSuccess);
    if (major != 9) GTEST_SKIP() << "the expected values are those of compute capability 9.0";
  }
};

[[maybe_unused]] const auto* const kEnvironment = ::testing::AddGlobalTestEnvironment(new RequiresHopper);

}  // namespace
