// problem: reduce/sum
// expect: compile-error
// Host code accesses a __device__ variable by name. nvcc only warns, and the accesses go to a separate host copy.
#include <cstddef>

__device__ unsigned long long device_total;

__global__ void reduce_sum(const int* in, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&device_total, static_cast<unsigned long long>(in[i]));
}

void solve(const int* in, long long* out, std::size_t n) {
  device_total = 0;
  reduce_sum<<<(n + 255) / 256, 256>>>(in, n);
  cudaDeviceSynchronize();
  unsigned long long total = device_total;
  cudaMemcpy(out, &total, sizeof total, cudaMemcpyHostToDevice);
}
