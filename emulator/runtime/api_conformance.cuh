// The part of emulator/conformance_test.cu that tests launches, memory, streams and events.
#pragma once

#include <array>
#include <numeric>

#include "emulator/runtime/test_kernels.cuh"

namespace emulator::testing {

// Expects that `call` fails with `error`, and clears the error.
#define EXPECT_ERROR(call, error) EXPECT_EQ((static_cast<void>(call), cudaGetLastError()), error)

static __global__ void __launch_bounds__(128) bounded_kernel() {}
static __global__ void __cluster_dims__(2, 1, 1) clustered_kernel() {}

static __global__ void use_32_kib(int* out) {
  __shared__ int tile[8192];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (out != nullptr) *out = tile[*out];
}

static __global__ void use_100_registers(volatile int* values) {
  if (values == nullptr) return;
  int copy[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) copy[i] = values[i];
#pragma unroll
  for (int i = 0; i < 100; ++i) values[i] = copy[99 - i];
}

TEST(Conformance, LaunchesAreLimitedByTheKernelsResources) {
  EXPECT_ERROR((bounded_kernel<<<1, 128>>>()), cudaSuccess);
  EXPECT_ERROR((bounded_kernel<<<1, 129>>>()), cudaErrorInvalidValue);
  EXPECT_ERROR((use_100_registers<<<1, 512>>>(nullptr)), cudaSuccess);
  EXPECT_ERROR((use_100_registers<<<1, 1024>>>(nullptr)), cudaErrorLaunchOutOfResources);
  EXPECT_ERROR((use_32_kib<<<1, 32, 16'384>>>(nullptr)), cudaSuccess);
  EXPECT_ERROR((use_32_kib<<<1, 32, 16'385>>>(nullptr)), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaFuncSetAttribute(use_32_kib, cudaFuncAttributeMaxDynamicSharedMemorySize, 200'000),
               cudaErrorInvalidValue);
  cudaFuncAttributes attributes{};
  EXPECT_SUCCESS(cudaFuncGetAttributes(&attributes, use_32_kib));
  EXPECT_EQ(attributes.sharedSizeBytes, 32'768);
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 16'384);
  EXPECT_ERROR((clustered_kernel<<<4, 32>>>()), cudaSuccess);
  EXPECT_ERROR((clustered_kernel<<<3, 32>>>()), cudaErrorInvalidClusterSize);
}

TEST(Conformance, ACooperativeGridMustBeResident) {
  int multiprocessor_count = 0;
  int occupancy = 0;
  EXPECT_SUCCESS(cudaDeviceGetAttribute(&multiprocessor_count, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_SUCCESS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&occupancy, do_nothing, 1024, 0));
  const auto block_count = static_cast<unsigned>(multiprocessor_count * occupancy);
  EXPECT_ERROR(cudaLaunchCooperativeKernel(do_nothing, block_count, 1024, nullptr), cudaSuccess);
  EXPECT_ERROR(cudaLaunchCooperativeKernel(do_nothing, block_count + 1, 1024, nullptr),
               cudaErrorCooperativeLaunchTooLarge);
}

TEST(Conformance, PitchedCopiesAndMemsetsTouchOnlyTheirRows) {
  std::array<int, 24> host{};
  std::iota(host.begin(), host.end(), 0);
  cudaPitchedPtr device{};
  EXPECT_SUCCESS(cudaMalloc3D(&device, {16, 3, 2}));
  const cudaPitchedPtr host_memory{host.data(), 16, 16, 3};
  cudaMemcpy3DParms copy{.srcPtr = host_memory, .dstPtr = device, .extent = {16, 3, 2}, .kind = cudaMemcpyDefault};
  EXPECT_SUCCESS(cudaMemcpy3D(&copy));
  EXPECT_SUCCESS(cudaMemset3D(device, 0, {8, 1, 2}));
  copy = {.srcPos = {4, 0, 1}, .srcPtr = device, .dstPtr = host_memory, .extent = {8, 2, 1}, .kind = cudaMemcpyDefault};
  EXPECT_SUCCESS(cudaMemcpy3D(&copy));
  EXPECT_EQ(std::vector(host.begin(), host.begin() + 9), (std::vector{0, 14, 2, 3, 17, 18, 6, 7, 8}));
  EXPECT_ERROR(cudaMemcpy2D(device.ptr, 8, host.data(), 16, 16, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
  EXPECT_SUCCESS(cudaFree(device.ptr));
}

TEST(Conformance, AWrongDirectionFailsOnlyIfItCallsPageableMemoryDeviceMemory) {
  int* const device = allocate_zeros(2);
  int host = 5;
  EXPECT_ERROR(cudaMemcpy(device, &host, sizeof host, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_SUCCESS(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToHost));
  EXPECT_SUCCESS(cudaMemcpy(device + 1, device, sizeof host, cudaMemcpyHostToDevice));
  EXPECT_EQ(read_values(device, 2), (std::vector{5, 5}));
}

inline cudaMemoryType get_memory_type(const void* pointer) {
  cudaPointerAttributes attributes{};
  EXPECT_SUCCESS(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

static __managed__ int managed_counter = 5;
static __device__ int device_counter = 7;

TEST(Conformance, KernelsAccessVariablesAndRegisteredMemory) {
  int* counter = nullptr;
  EXPECT_SUCCESS(cudaGetSymbolAddress(reinterpret_cast<void**>(&counter), device_counter));
  std::vector<int> host(4096, 9);
  EXPECT_EQ(get_memory_type(host.data()), cudaMemoryTypeUnregistered);
  EXPECT_SUCCESS(cudaHostRegister(host.data(), 16'384, cudaHostRegisterMapped));
  EXPECT_ERROR(cudaHostRegister(host.data(), 16'384, 0), cudaErrorHostMemoryAlreadyRegistered);
  for (int* value : {&managed_counter, counter, &host[2000]}) add_value<<<1, 1>>>(value, 1);
  EXPECT_EQ(read_values(counter, 1), std::vector{8});
  EXPECT_EQ(managed_counter, 6);
  EXPECT_EQ(host[2000], 10);
  EXPECT_EQ(get_memory_type(&managed_counter), cudaMemoryTypeManaged);
  EXPECT_EQ(get_memory_type(counter), cudaMemoryTypeDevice);
  EXPECT_EQ(get_memory_type(host.data()), cudaMemoryTypeHost);
  EXPECT_SUCCESS(cudaHostUnregister(host.data()));
  EXPECT_ERROR(cudaHostUnregister(host.data()), cudaErrorHostMemoryNotRegistered);
}

TEST(Conformance, APoolReportsItsUsage) {
  const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice}};
  cudaMemPool_t pool = nullptr;
  void* memory = nullptr;
  std::array<std::uint64_t, 2> bytes{};
  EXPECT_SUCCESS(cudaMemPoolCreate(&pool, &properties));
  EXPECT_SUCCESS(cudaMallocFromPoolAsync(&memory, 4096, pool, nullptr));
  EXPECT_SUCCESS(cudaFreeAsync(memory, nullptr));
  EXPECT_SUCCESS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes[0]));
  EXPECT_SUCCESS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes[1]));
  EXPECT_EQ(bytes, (std::array<std::uint64_t, 2>{0, 4096}));
  EXPECT_SUCCESS(cudaMemPoolDestroy(pool));
}

TEST(Conformance, HostFunctionsRunInStreamOrderAndEventsMeasureAPositiveTime) {
  cudaStream_t stream = create_stream(cudaStreamNonBlocking);
  int* value = nullptr;
  EXPECT_SUCCESS(cudaMallocHost(&value, sizeof(int)));
  cudaEvent_t start = record_event(stream);
  store_value<<<1, 1, 0, stream>>>(value, 3);
  EXPECT_SUCCESS(cudaLaunchHostFunc(stream, [](void* argument) { *static_cast<int*>(argument) *= 10; }, value));
  add_value<<<1, 1, 0, stream>>>(value, 4);
  cudaEvent_t end = record_event(stream);
  cudaEvent_t untimed = record_event(stream, cudaEventDisableTiming);
  EXPECT_SUCCESS(cudaEventSynchronize(untimed));
  EXPECT_EQ(*value, 34);
  float milliseconds = 0;
  EXPECT_SUCCESS(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT_GT(milliseconds, 0);
  EXPECT_ERROR(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
  EXPECT_SUCCESS(cudaFreeHost(value));
}

TEST(Conformance, ADeviceResetRestoresVariablesAndFreesMemory) {
  int* const memory = allocate_zeros(1);
  int value = 1;
  EXPECT_SUCCESS(cudaMemcpyToSymbol(device_counter, &value, sizeof value));
  EXPECT_SUCCESS(cudaDeviceReset());
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(&value, device_counter, sizeof value));
  EXPECT_EQ(value, 7);
  EXPECT_EQ(get_memory_type(memory), cudaMemoryTypeUnregistered);
}

}  // namespace emulator::testing
