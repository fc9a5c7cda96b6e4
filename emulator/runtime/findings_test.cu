// Tests the findings about streams, the host's accesses and failed calls.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <thread>

#include "emulator/emulator.h"
#include "emulator/runtime/test_kernels.cuh"

extern "C" cudaError_t cudaMemsetAsync_ptsz(void* pointer, int value, std::size_t bytes, cudaStream_t stream);

namespace emulator::testing {
namespace {

class RuntimeFindings : public ::testing::Test {
 protected:
  RuntimeFindings() {
    reset_state();
    set_finding_handler([this](const Finding& finding) { findings.push_back(finding); });
    EXPECT_SUCCESS(cudaMallocHost(&pinned, 1 << 14));
    EXPECT_SUCCESS(cudaMallocManaged(&managed, 1 << 14));
  }

  ~RuntimeFindings() override {
    for (const Finding& finding : findings) ADD_FAILURE() << "unexpected finding: " << finding.message;
    set_finding_handler({});
    cudaDeviceReset();
  }

  // Expects exactly one finding since the last call, and that its message or its cause contains `text`.
  void expect_finding(FindingKind kind, const std::string& text) {
    const std::vector<Finding> actual = std::exchange(findings, {});
    ASSERT_EQ(actual.size(), 1) << text;
    EXPECT_EQ(actual[0].kind, kind);
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, actual[0].message + " " + actual[0].usual_cause);
    cudaGetLastError();
    EXPECT_SUCCESS(cudaDeviceSynchronize());
  }

  std::vector<Finding> findings;
  int* device = allocate_zeros(64);
  int* pinned = nullptr;
  int* managed = nullptr;
  cudaStream_t first = create_stream();
  cudaStream_t second = create_stream();
  cudaStream_t non_blocking = create_stream(cudaStreamNonBlocking);
};

int load_on_host(const volatile int* address) { return *address; }
void store_on_host(volatile int* address, int value) { *address = value; }

TEST_F(RuntimeFindings, StreamsRaceUnlessAnEventOrTheDefaultStreamOrdersThem) {
  store_value<<<1, 8, 0, first>>>(device, 1);
  store_value<<<1, 8, 0, second>>>(device + 8, 1);
  cudaStreamWaitEvent(second, record_event(first));
  add_value<<<1, 8, 0, second>>>(device, 1);
  add_value<<<1, 16>>>(device, 1);
  add_value<<<1, 16, 0, first>>>(device, 1);
  EXPECT_TRUE(findings.empty());
  cudaMemcpyAsync(pinned, device + 15, 4, cudaMemcpyDeviceToHost, second);
  expect_finding(FindingKind::kRace, "writes byte 60 of the allocation");
}

TEST_F(RuntimeFindings, SynchronousCallsOrderOnlyWhatIsDocumented) {
  int value = 0;
  cudaMemset(device, 0, 4);
  cudaMemcpyAsync(&value, device, 4, cudaMemcpyDeviceToHost, non_blocking);
  expect_finding(FindingKind::kRace, "a non-blocking stream does not synchronize");
  cudaMemcpy(device, &value, 4, cudaMemcpyHostToDevice);
  cudaMemcpyAsync(&value, device, 4, cudaMemcpyDeviceToHost, non_blocking);
  expect_finding(FindingKind::kRace, "cudaMemcpy writes");
  store_value<<<1, 1>>>(managed, 1);
  cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToDevice);
  load_on_host(managed);
  expect_finding(FindingKind::kRace, "the host reads it");

  cudaMemcpy(device, pinned, 4, cudaMemcpyHostToDevice);
  store_value<<<1, 1, 0, non_blocking>>>(device, 1);
  store_value<<<1, 1, 0, non_blocking>>>(managed, 2);
  cudaFree(device);
  EXPECT_EQ(load_on_host(managed), 2);
}

TEST_F(RuntimeFindings, PerThreadStreamsAreDistinct) {
  cudaMemsetAsync_ptsz(device, 1, 4, nullptr);
  cudaMemsetAsync(device, 2, 4, cudaStreamPerThread);
  EXPECT_TRUE(findings.empty());
  std::thread([&] { cudaMemsetAsync_ptsz(device, 3, 4, nullptr); }).join();
  expect_finding(FindingKind::kRace, "different streams");
}

TEST_F(RuntimeFindings, StreamOrderedAllocationsRaceWithOtherStreams) {
  int* memory = nullptr;
  cudaMallocAsync(&memory, 4, first);
  store_value<<<1, 1, 0, second>>>(memory, 1);
  expect_finding(FindingKind::kRace, "cudaMallocAsync allocates");
  store_value<<<1, 1, 0, second>>>(memory, 1);
  cudaFreeAsync(memory, first);
  expect_finding(FindingKind::kRace, "cudaFreeAsync frees it");
}

__global__ void read_dependent(const int* in, int* out, bool waits) {
  if (waits) cudaGridDependencySynchronize();
  *out = *in;
}

TEST_F(RuntimeFindings, ADependentLaunchMustWaitForThePrecedingKernel) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 1, 0, first, &attribute, 1};
  for (const bool waits : {true, false}) {
    EXPECT_TRUE(findings.empty());
    store_value<<<1, 1, 0, first>>>(device, 1);
    cudaLaunchKernelEx(&config, read_dependent, device, device + 1, waits);
  }
  expect_finding(FindingKind::kRace, "cudaGridDependencySynchronize");
}

TEST_F(RuntimeFindings, GraphNodesRaceUnlessAnEdgeOrdersThem) {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t root = add_kernel_node(graph, store_value, device, 1);
  add_kernel_node(graph, store_value, device, 2, {root});
  cudaGraphExec_t executable = instantiate(graph);
  cudaGraphLaunch(executable, first);
  cudaGraphLaunch(executable, second);
  EXPECT_TRUE(findings.empty());
  add_kernel_node(graph, store_value, device, 3, {root});
  cudaGraphLaunch(instantiate(graph), second);
  expect_finding(FindingKind::kRace, "graph nodes");
}

TEST_F(RuntimeFindings, TheHostMayAccessOnlyTheBytesThatNoPendingWorkConflictsWith) {
  cudaMemcpyAsync(device, pinned, 8, cudaMemcpyHostToDevice, first);
  cudaMemcpyAsync(pinned + 8, device, 8, cudaMemcpyDeviceToHost, first);
  load_on_host(pinned);
  for (int i = 10; i < 1000; ++i) store_on_host(pinned + i, i);
  const int descriptor = open("/dev/zero", O_RDONLY | O_CLOEXEC);
  EXPECT_EQ(read(descriptor, pinned + 1024, 4096), 4096);
  close(descriptor);
  EXPECT_TRUE(findings.empty());
  store_on_host(pinned + 1, 5);
  expect_finding(FindingKind::kRace, "cudaMemcpyAsync reads byte 4 of the allocation");
  EXPECT_EQ(pinned[999], 999);
}

TEST_F(RuntimeFindings, TheHostMustWaitForTheStreamThatWrites) {
  store_value<<<1, 1, 0, first>>>(managed, 1);
  cudaEvent_t event = record_event(first);
  store_value<<<1, 1, 0, first>>>(managed + 1, 2);
  cudaStreamSynchronize(second);
  EXPECT_SUCCESS(cudaEventQuery(event));
  EXPECT_EQ(load_on_host(managed), 1);
  EXPECT_TRUE(findings.empty());
  load_on_host(managed + 1);
  expect_finding(FindingKind::kRace, "the host has not waited");
}

__global__ void publish_value(int* flag_and_value) {
  flag_and_value[1] = 7;
  __threadfence_system();
  atomicExch_system(flag_and_value, 1);
}

TEST_F(RuntimeFindings, TheHostMayPollASystemScopeFlag) {
  publish_value<<<1, 1>>>(pinned);
  EXPECT_EQ(load_on_host(pinned), 1);
  EXPECT_EQ(load_on_host(pinned + 1), 7);
}

__global__ void wait_for_flag(const volatile int* flag) {
  while (*flag == 0) {
  }
}

TEST_F(RuntimeFindings, TheHostMayWriteAPolledFlagButAKernelCannotWaitForThat) {
  store_on_host(pinned, 1);
  wait_for_flag<<<1, 1>>>(pinned);
  store_on_host(pinned, 0);
  EXPECT_TRUE(findings.empty());
  wait_for_flag<<<1, 1>>>(pinned);
  reset_state();
  expect_finding(FindingKind::kUnsupported, "waits for the host");
}

TEST_F(RuntimeFindings, TheHostCannotAccessDeviceOrFreedMemory) {
  struct sigaction action{};
  struct sigaction previous_action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  action.sa_sigaction = [](int, siginfo_t* fault, void* context) {
    if (!handle_host_fault(fault->si_addr, context)) std::abort();
  };
  sigaction(SIGSEGV, &action, &previous_action);
  store_on_host(device + 3, 1);
  expect_finding(FindingKind::kOutOfBounds, "the host writes byte 12 of the allocation");
  cudaFree(managed);
  load_on_host(managed);
  expect_finding(FindingKind::kOutOfBounds, "which has been freed");
  sigaction(SIGSEGV, &previous_action, nullptr);
}

__device__ int device_table[4];

TEST_F(RuntimeFindings, AnInvalidCallNamesItsCause) {
  int host[4]{};
  cudaMemcpy(device + 1, device, 8, cudaMemcpyDeviceToDevice);
  expect_finding(FindingKind::kCudaError, "source and destination overlap");
  cudaMemcpy(device, device + 8, 4, cudaMemcpyDeviceToHost);
  expect_finding(FindingKind::kCudaError, "the direction says host memory");
  cudaMemcpy(device_table, host, 4, cudaMemcpyHostToDevice);
  expect_finding(FindingKind::kCudaError, "is the host's address of the device variable");
  cudaMemset(device + 1, 0, 256);
  expect_finding(FindingKind::kCudaError, "which has 256 bytes, so 256 bytes do not fit");
  cudaMalloc(&managed, std::size_t{1} << 46);
  expect_finding(FindingKind::kCudaError, "of this machine's memory");
  cudaFree(device);
  cudaFree(device);
  expect_finding(FindingKind::kCudaError, "has already been freed");
}

TEST_F(RuntimeFindings, AMissingFunctionIsUnsupportedWhenItIsCalled) {
  EXPECT_EQ(cudaIpcCloseMemHandle(device), cudaErrorNotSupported);
  EXPECT_TRUE(was_launch_aborted());
  reset_state();
  expect_finding(FindingKind::kUnsupported, "cudaIpcCloseMemHandle");
}

TEST_F(RuntimeFindings, AFaultIsStickyUntilTheStateIsReset) {
  store_value<<<1, 1>>>(nullptr, 1);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaMemset(device, 0, 4), cudaErrorIllegalAddress);
  reset_state();
  expect_finding(FindingKind::kOutOfBounds, "");
}

__global__ void print_greeting() { printf("device\n"); }

TEST_F(RuntimeFindings, AKernelsOutputAppearsWhenTheHostSynchronizes) {
  ::testing::internal::CaptureStdout();
  print_greeting<<<1, 1, 0, first>>>();
  std::puts("host");
  cudaStreamSynchronize(first);
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "host\ndevice\n");
}

TEST_F(RuntimeFindings, ListsLiveAllocationsAndCountsTransfers) {
  EXPECT_EQ(list_live_allocations().size(), 2);
  const Counts counts = collect_counts([&] {
    cudaMemcpy2D(device, 16, pinned, 8, 8, 4, cudaMemcpyHostToDevice);
    cudaMemcpy(managed, device, 12, cudaMemcpyDefault);
    cudaMemset(device, 0, 100);
  });
  EXPECT_EQ(counts.transfers, 1);
  EXPECT_EQ(counts.transfer_bytes, 32);
  EXPECT_EQ(counts.device_copy_bytes, 124);
  cudaDeviceReset();
  EXPECT_TRUE(list_live_allocations().empty());
}

}  // namespace
}  // namespace emulator::testing
