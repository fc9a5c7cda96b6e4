// The part of emulator/conformance_test.cu that tests graphs.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "emulator/runtime/test_kernels.cuh"

namespace emulator::testing {

TEST(Conformance, ACaptureRecordsForksAndJoinsWithoutRunningThem) {
  int* const values = allocate_zeros(2);
  cudaStream_t origin = create_stream();
  cudaStream_t branch = create_stream();
  EXPECT_SUCCESS(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  add_value<<<1, 2, 0, origin>>>(values, 1);
  EXPECT_SUCCESS(cudaStreamWaitEvent(branch, record_event(origin)));
  add_value<<<1, 1, 0, origin>>>(values, 10);
  add_value<<<1, 1, 0, branch>>>(values + 1, 20);
  EXPECT_SUCCESS(cudaStreamWaitEvent(origin, record_event(branch)));
  add_value<<<1, 2, 0, origin>>>(values, 100);
  cudaGraph_t graph = end_capture(origin);
  std::size_t edge_count = 0;
  EXPECT_SUCCESS(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edge_count));
  EXPECT_EQ(edge_count, 4);
  EXPECT_EQ(read_values(values, 2), (std::vector{0, 0}));

  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_SUCCESS(cudaGraphDestroy(graph));
  for (int i = 0; i < 2; ++i) EXPECT_SUCCESS(cudaGraphLaunch(executable, origin));
  EXPECT_EQ(read_values(values, 2), (std::vector{222, 242}));
}

TEST(Conformance, AnIllegalCallInvalidatesACapture) {
  cudaStream_t stream = create_stream();
  cudaStream_t branch = create_stream();
  int* memory = allocate_zeros(1);
  const auto capture = [&](const std::function<cudaError_t()>& call) {
    cudaGraph_t graph = nullptr;
    EXPECT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const std::pair errors{call(), cudaStreamEndCapture(stream, &graph)};
    cudaGetLastError();
    return errors;
  };
  const std::pair unsupported{cudaErrorStreamCaptureUnsupported, cudaErrorStreamCaptureInvalidated};
  EXPECT_EQ(capture([&] { return cudaStreamSynchronize(stream); }), unsupported);
  EXPECT_EQ(capture([&] { return cudaMemsetAsync(memory, 0, 4); }),
            std::pair(cudaErrorStreamCaptureImplicit, cudaErrorStreamCaptureInvalidated));
  EXPECT_EQ(capture([&] {
              cudaStreamWaitEvent(branch, record_event(stream));
              return cudaMemsetAsync(memory, 0, 4, branch);
            }),
            std::pair(cudaSuccess, cudaErrorStreamCaptureUnjoined));
  EXPECT_EQ(capture([&] { return cudaMalloc(&memory, 4); }), unsupported);
}

TEST(Conformance, AnExecutableGraphIsUpdatedIfItsTopologyIsUnchanged) {
  int* const value = allocate_zeros(1);
  cudaGraph_t graph = nullptr;
  cudaGraph_t child = nullptr;
  cudaGraphNode_t child_node = nullptr;
  EXPECT_SUCCESS(cudaGraphCreate(&graph, 0));
  EXPECT_SUCCESS(cudaGraphCreate(&child, 0));
  add_kernel_node(child, add_value, value, 10);
  cudaGraphNode_t root = add_kernel_node(graph, store_value, value, 1);
  EXPECT_SUCCESS(cudaGraphAddChildGraphNode(&child_node, graph, &root, 1, child));
  cudaGraphExec_t executable = instantiate(graph);
  const auto run = [&] {
    EXPECT_SUCCESS(cudaGraphLaunch(executable, nullptr));
    return read_values(value, 1)[0];
  };

  cudaKernelNodeParams parameters{};
  EXPECT_SUCCESS(cudaGraphKernelNodeGetParams(root, &parameters));
  int new_value = 2;
  void* arguments[] = {parameters.kernelParams[0], &new_value};
  parameters.kernelParams = arguments;
  EXPECT_SUCCESS(cudaGraphKernelNodeSetParams(root, &parameters));
  EXPECT_EQ(run(), 11);
  cudaGraphExecUpdateResultInfo result{};
  EXPECT_SUCCESS(cudaGraphExecUpdate(executable, graph, &result));
  EXPECT_EQ(run(), 12);
  EXPECT_SUCCESS(cudaGraphNodeSetEnabled(executable, root, 0));
  EXPECT_EQ(run(), 22);
  EXPECT_EQ(cudaGraphExecUpdate(executable, child, &result), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(result.result, cudaGraphExecUpdateErrorTopologyChanged);
  cudaGetLastError();
}

TEST(Conformance, AGraphsAllocationKeepsItsAddressAndOutlivesTheLaunch) {
  cudaStream_t stream = create_stream();
  int* memory = nullptr;
  EXPECT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_SUCCESS(cudaMallocAsync(&memory, sizeof(int), stream));
  store_value<<<1, 1, 0, stream>>>(memory, 5);
  cudaGraphExec_t executable = instantiate(end_capture(stream));
  for (int i = 0; i < 2; ++i) {
    EXPECT_SUCCESS(cudaGraphLaunch(executable, stream));
    EXPECT_EQ(read_values(memory, 1), std::vector{5});
    EXPECT_SUCCESS(cudaFreeAsync(memory, stream));
  }
}

TEST(Conformance, AUserObjectLivesUntilItsLastGraphIsDestroyed) {
  static std::atomic<bool> is_destroyed;
  is_destroyed = false;
  cudaGraph_t graph = nullptr;
  cudaGraph_t clone = nullptr;
  cudaUserObject_t object = nullptr;
  EXPECT_SUCCESS(cudaGraphCreate(&graph, 0));
  EXPECT_SUCCESS(cudaUserObjectCreate(
      &object, &is_destroyed, [](void*) { is_destroyed = true; }, 1, cudaUserObjectNoDestructorSync));
  EXPECT_SUCCESS(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  EXPECT_SUCCESS(cudaGraphClone(&clone, graph));
  EXPECT_SUCCESS(cudaGraphDestroy(graph));
  EXPECT_FALSE(is_destroyed);
  EXPECT_SUCCESS(cudaGraphDestroy(clone));
  for (int i = 0; i < 1000 && !is_destroyed; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_TRUE(is_destroyed);
}

}  // namespace emulator::testing
