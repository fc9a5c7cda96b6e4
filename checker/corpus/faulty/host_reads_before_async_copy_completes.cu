// problem: transform/pivot_invert
// expect: race
// The host reads the pinned destination of cudaMemcpyAsync without synchronizing with the stream.
#include <cstddef>

__global__ void update_column(double* h, std::size_t n, std::size_t pos, double value, double inverse_pivot) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) h[i] = i == pos ? inverse_pivot : -h[i] / value;
}

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  double* pivot;
  cudaMallocHost(&pivot, sizeof(double));
  cudaMemcpyAsync(pivot, h + pos, sizeof(double), cudaMemcpyDeviceToHost);
  double inverse_pivot = 1 / *pivot;  // <- here
  update_column<<<(n + 255) / 256, 256>>>(h, n, pos, value, inverse_pivot);
  cudaDeviceSynchronize();
  cudaFreeHost(pivot);
}
