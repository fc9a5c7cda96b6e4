// A program with one behavior for each value of its first argument, so that the tests compile it only once.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void fill(int* values, int value) {
  values[threadIdx.x] = value;  // line: fill
}

__global__ void spin(const volatile int* flag) {
  while (*flag == 0);  // line: spin
}

__global__ void accumulate(int* values, int iteration_count) {
  for (int i = 0; i < iteration_count; ++i) atomicAdd(&values[threadIdx.x], i);
}

int main(int argc, char** argv) {
  const auto is_scenario = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  int* values = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));  // line: allocation
  cudaMemset(values, 0, 32 * sizeof(int));

  if (is_scenario("echo")) {
    int value = 0;
    if (std::scanf("%d", &value) != 1) return 9;
    fill<<<1, 32>>>(values, value);
    cudaMemcpy(&value, values + 31, sizeof(int), cudaMemcpyDeviceToHost);
    std::printf("%d %s\n", value, argv[argc - 1]);
  }
  if (is_scenario("leak")) return 7;
  if (is_scenario("overrun-without-synchronization")) {
    fill<<<1, 33>>>(values, 1);
    return 0;
  }
  if (is_scenario("host-access")) std::printf("%d\n", values[0]);  // line: host access
  if (is_scenario("crash")) *argv[argc] = 0;                       // line: crash
  if (is_scenario("device-loop")) spin<<<1, 1>>>(values);
  for (volatile bool is_looping = is_scenario("host-loop"); is_looping;);  // line: host loop
  if (is_scenario("driver")) cuInit(0);                                    // line: driver
  if (is_scenario("large")) accumulate<<<12000, 32>>>(values, 1000);
  if (is_scenario("huge-allocation")) return cudaMalloc(&values, std::size_t{1} << 50);  // line: huge allocation
  if (is_scenario("events")) {
    cudaEvent_t events[2];
    for (cudaEvent_t& event : events) {
      cudaEventCreate(&event);
      cudaEventRecord(event);
    }
    cudaDeviceSynchronize();
    float milliseconds = 0;
    for (int i = 0; i < 2; ++i) cudaEventElapsedTime(&milliseconds, events[0], events[1]);
    if (milliseconds <= 0) return 9;
  }
  cudaFree(values);
}
