// What the tests of the runtime API share.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

#define EXPECT_SUCCESS(call) EXPECT_EQ(call, cudaSuccess)

namespace emulator::testing {

static __global__ void do_nothing() {}
static __global__ void store_value(int* out, int value) { out[threadIdx.x] = value; }
static __global__ void add_value(int* out, int value) { out[threadIdx.x] += value; }

// Returns `count` zeros in device memory.
inline int* allocate_zeros(std::size_t count) {
  int* memory = nullptr;
  EXPECT_SUCCESS(cudaMalloc(&memory, count * sizeof(int)));
  EXPECT_SUCCESS(cudaMemset(memory, 0, count * sizeof(int)));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  return memory;
}

inline cudaStream_t create_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  EXPECT_SUCCESS(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t record_event(cudaStream_t stream, unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  EXPECT_SUCCESS(cudaEventCreateWithFlags(&event, flags));
  EXPECT_SUCCESS(cudaEventRecord(event, stream));
  return event;
}

// Waits for the device, and returns the `count` values at `memory`.
inline std::vector<int> read_values(const int* memory, std::size_t count) {
  std::vector<int> values(count);
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_SUCCESS(cudaMemcpy(values.data(), memory, count * sizeof(int), cudaMemcpyDeviceToHost));
  return values;
}

inline cudaGraph_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  EXPECT_SUCCESS(cudaStreamEndCapture(stream, &graph));
  return graph;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  EXPECT_SUCCESS(cudaGraphInstantiate(&executable, graph));
  return executable;
}

// Adds a node that launches one thread of `kernel(out, value)` after `dependencies`.
inline cudaGraphNode_t add_kernel_node(cudaGraph_t graph, void (*kernel)(int*, int), int* out, int value,
                                       const std::vector<cudaGraphNode_t>& dependencies = {}) {
  void* arguments[] = {static_cast<void*>(&out), &value};
  const cudaKernelNodeParams parameters{reinterpret_cast<void*>(kernel), 1, 1, 0, arguments};
  cudaGraphNode_t node = nullptr;
  EXPECT_SUCCESS(cudaGraphAddKernelNode(&node, graph, dependencies.data(), dependencies.size(), &parameters));
  return node;
}

}  // namespace emulator::testing
