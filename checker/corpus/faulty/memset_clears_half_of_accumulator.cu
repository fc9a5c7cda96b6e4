// problem: reduce/norm
// expect: uninitialized-read
// cudaMemset clears sizeof(float) bytes of a double, so the upper four bytes of the accumulator are uninitialized.
#include <cstddef>

__global__ void add_squares(const float* in, double* total, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, double(in[i]) * in[i]);  // <- here
}

__global__ void store_square_root(const double* total, float* out) { *out = sqrt(*total); }

void solve(const float* in, float* out, std::size_t n) {
  double* total;
  cudaMalloc(&total, sizeof(double));
  cudaMemset(total, 0, sizeof(float));
  add_squares<<<(n + 255) / 256, 256>>>(in, total, n);
  store_square_root<<<1, 1>>>(total, out);
  cudaFree(total);
}
