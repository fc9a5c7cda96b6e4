// problem: reduce/norm
// expect: race
// A launch is asynchronous, so the host reads the managed accumulator while the kernel may still be adding to it.
#include <cmath>
#include <cstddef>

__global__ void add_squares(const float* in, double* total, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, double(in[i]) * in[i]);
}

void solve(const float* in, float* out, std::size_t n) {
  double* total;
  cudaMallocManaged(&total, sizeof(double));
  *total = 0;
  add_squares<<<(n + 255) / 256, 256>>>(in, total, n);
  float norm = std::sqrt(*total);  // <- here
  cudaMemcpy(out, &norm, sizeof norm, cudaMemcpyHostToDevice);
  cudaFree(total);
}
