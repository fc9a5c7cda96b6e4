// Tests the CUDA semantics that the emulator implements. The same tests also run on a physical GPU, which validates
// their expected values.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <vector>

#include "emulator/runtime/api_conformance.cuh"
#include "emulator/runtime/graph_conformance.cuh"

namespace {

namespace cg = cooperative_groups;
constexpr unsigned kFullMask = 0xffffffff;

template <class Function>
__global__ void evaluate_per_thread(Function function, long long* results) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  results[rank] = static_cast<long long>(function(static_cast<int>(rank)));
}

// Launches one block of shape `block`, and expects `device_function(rank)` to equal `expected_function(rank)` in each
// thread.
template <class DeviceFunction, class ExpectedFunction>
void expect_per_thread(DeviceFunction device_function, ExpectedFunction expected_function, dim3 block = 64) {
  std::vector<long long> results(std::size_t{block.x} * block.y * block.z);
  long long* device_results = nullptr;
  ASSERT_EQ(cudaMalloc(&device_results, results.size() * sizeof(long long)), cudaSuccess);
  evaluate_per_thread<<<1, block>>>(device_function, device_results);
  ASSERT_EQ(cudaMemcpy(results.data(), device_results, results.size() * sizeof(long long), cudaMemcpyDeviceToHost),
            cudaSuccess);
  cudaFree(device_results);
  for (std::size_t rank = 0; rank < results.size(); ++rank) {
    ASSERT_EQ(results[rank], static_cast<long long>(expected_function(static_cast<int>(rank)))) << "thread " << rank;
  }
}

// TEST defines a private member function, in which nvcc does not allow a device lambda, so the body is a free function.
#define DEVICE_TEST(name)             \
  void name();                        \
  TEST(Conformance, name) { name(); } \
  void name()

DEVICE_TEST(shuffles_are_limited_to_their_width) {
  expect_per_thread([] __device__(int rank) { return __shfl_sync(kFullMask, rank, -3, 8); },
                    [](int rank) { return rank / 8 * 8 + 5; });
  expect_per_thread([] __device__(int rank) { return __shfl_up_sync(kFullMask, rank, 3, 16); },
                    [](int rank) { return rank % 16 < 3 ? rank : rank - 3; });
  expect_per_thread([] __device__(int rank) { return __shfl_down_sync(kFullMask, rank * 1.0, 5); },
                    [](int rank) { return rank % 32 < 27 ? rank + 5 : rank; });
  expect_per_thread([] __device__(int rank) { return __shfl_xor_sync(kFullMask, rank, 8, 8); },
                    [](int rank) { return rank & ~8; });
}

DEVICE_TEST(warps_are_formed_by_linear_thread_index) {
  expect_per_thread([] __device__(int rank) { return __shfl_sync(kFullMask, rank, 0); },
                    [](int rank) { return rank / 32 * 32; }, dim3(5, 4, 3));
}

DEVICE_TEST(votes_count_only_active_lanes) {
  expect_per_thread([] __device__(int rank) { return __ballot_sync(kFullMask, rank % 2); },
                    [](int rank) { return rank < 32 ? 0xaaaaaaaa : 0xaa; }, 40);
  expect_per_thread(
      [] __device__(int rank) { return __all_sync(kFullMask, rank > 0) * 2 + __any_sync(kFullMask, rank == 0); },
      [](int rank) { return rank < 32 ? 1 : 2; }, 40);
  expect_per_thread([] __device__(int rank) { return __match_any_sync(kFullMask, rank / 4); },
                    [](int rank) { return 15U << (rank % 32 / 4 * 4); });
  expect_per_thread(
      [] __device__(int rank) {
        return __syncthreads_count(rank < 37) + 100 * __syncthreads_and(rank > 0) + 1000 * __syncthreads_or(rank == 9);
      },
      [](int) { return 1037; });
}

DEVICE_TEST(atomics_return_the_old_value_and_wrap) {
  const auto device_function = [] __device__(int rank) {
    __shared__ unsigned counters[3];
    if (rank == 0) counters[0] = counters[1] = counters[2] = 0;
    __syncthreads();
    atomicInc(&counters[0], 9);
    atomicDec(&counters[1], 9);
    const int successful_swap_count = __syncthreads_count(atomicCAS(&counters[2], 0U, 7U) == 0);
    return counters[0] * 1000 + counters[1] * 100 + counters[2] * 10 + static_cast<unsigned>(successful_swap_count);
  };
  expect_per_thread(device_function, [](int) { return 4671; });
}

DEVICE_TEST(bit_intrinsics_return_expected_values) {
  expect_per_thread([] __device__(int rank) { return __clz(rank) * 10000 + __ffs(rank) * 100 + __popc(rank); },
                    [](int rank) { return std::array{320000, 310101, 300201, 300102}.at(rank); }, 4);
  expect_per_thread([] __device__(int) { return __brev(6) ^ __byte_perm(0x44332211, 0x88776655, 0x0527); },
                    [](int) { return 0x60000000 ^ 0x11663388; }, 1);
  expect_per_thread(
      [] __device__(int) { return __funnelshift_l(0x80000000, 1, 33) + __umulhi(1U << 31, 8) + __mul24(-2, 3); },
      [](int) { return 1; }, 1);
  expect_per_thread(
      [] __device__(int) { return min(-1, 2U) + static_cast<unsigned>(max(__int_as_float(0x7fc00000), 1.0F)); },
      [](int) { return 3; }, 1);
}

DEVICE_TEST(cooperative_groups_rank_reduce_and_scan_within_a_tile) {
  const auto device_function = [] __device__(int rank) {
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    return tile.meta_group_rank() * 1'000'000 + tile.ballot(rank % 8 == 2) * 10'000 +
           cg::reduce(tile, rank % 8, cg::greater<int>()) * 100 + cg::exclusive_scan(tile, 2);
  };
  expect_per_thread(device_function, [](int rank) { return rank / 8 * 1'000'000 + 40'700 + rank % 8 * 2; });
}

__global__ void empty_kernel() {}

TEST(Conformance, InvalidLaunchConfigurationIsANonStickyError) {
  for (const auto& [grid, block] : std::vector<std::array<dim3, 2>>{
           {0, 1}, {1, 0}, {1, 1025}, {1, dim3(33, 32)}, {1, dim3(1, 1, 65)}, {dim3(1, 65536), 1}}) {
    empty_kernel<<<grid, block>>>();
    EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidValue);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  }
  empty_kernel<<<1, 1, 49'153>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  ASSERT_EQ(cudaFuncSetAttribute(empty_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65'536), cudaSuccess);
  empty_kernel<<<1, 1, 65'536>>>();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

__constant__ int constant_table[4];

TEST(Conformance, MemoryCallsReturnCudaErrorCodes) {
  std::array<int, 64> host_array{};
  int* device_array = nullptr;
  EXPECT_EQ(cudaMalloc(&device_array, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  ASSERT_EQ(cudaMalloc(&device_array, 16), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(device_array, host_array.data(), 17, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host_array.data(), device_array, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice), cudaSuccess);
  EXPECT_EQ(cudaMemset(device_array, 0, 17), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(host_array.data(), 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(constant_table, host_array.data(), 16), cudaSuccess);
  EXPECT_EQ(cudaMemcpyToSymbol(constant_table, host_array.data(), 20), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(host_array, host_array.data(), 4), cudaErrorInvalidSymbol);
  EXPECT_EQ(cudaFree(device_array + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(device_array), cudaSuccess);
  EXPECT_EQ(cudaFree(device_array), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(nullptr), cudaSuccess);
  EXPECT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);
  cudaGetLastError();
}

// Each block spins until the block with the next higher index has finished, so resident blocks wait for unstarted ones.
__global__ void finish_in_reverse_order(int* finished_block_count) {
  while (atomicAdd(finished_block_count, 0) != static_cast<int>(gridDim.x - 1 - blockIdx.x)) __nanosleep(100);
  atomicAdd(finished_block_count, 1);
}

TEST(Conformance, BlocksThatWaitForLaterBlocksMakeProgress) {
  int* finished_block_count = nullptr;
  ASSERT_EQ(cudaMallocManaged(&finished_block_count, sizeof(int)), cudaSuccess);
  *finished_block_count = 0;
  finish_in_reverse_order<<<20, 1>>>(finished_block_count);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*finished_block_count, 20);
  cudaFree(finished_block_count);
}

}  // namespace
