// Reverses an array in shared memory. It lacks a barrier, which `primlab exec` reports as a race.
#include <cstdio>

constexpr int kSize = 256;

__global__ void reverse(int* values) {
  __shared__ int tile[kSize];
  tile[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = tile[kSize - 1 - threadIdx.x];
}

int main() {
  int* values = nullptr;
  cudaMallocManaged(&values, kSize * sizeof(int));
  for (int i = 0; i < kSize; ++i) values[i] = i;
  reverse<<<1, kSize>>>(values);
  cudaDeviceSynchronize();
  std::printf("values[%d] = %d\n", kSize - 1, values[kSize - 1]);
  cudaFree(values);
}
