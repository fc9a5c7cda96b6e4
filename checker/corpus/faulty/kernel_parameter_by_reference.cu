// problem: transform/pivot_invert
// expect: out-of-bounds
// The kernel takes `value` by reference, so it dereferences an address on the host's stack.
#include <cstddef>

__global__ void update_column(double* h, std::size_t n, std::size_t pos, const double& value) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) h[i] = i == pos ? 1 / h[i] : -h[i] / value;  // <- here
}

void solve(double* h, std::size_t n, std::size_t pos, double value) {
  update_column<<<(n + 255) / 256, 256>>>(h, n, pos, value);
  cudaDeviceSynchronize();
}
