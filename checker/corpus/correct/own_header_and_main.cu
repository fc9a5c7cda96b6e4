// problem: permutation/gather
// expect: passed
// A header of the file tests __CUDA_ARCH__, `main` is never called, and PRIMLAB_VARIANT(solve) occurs only in this
// comment. Out-of-range threads load an uninitialized shared element, but never use its value.
#include <cstddef>

#include "read_only_load.cuh"

__global__ void gather(const float* in, const unsigned* map, float* out, std::size_t n) {
  __shared__ volatile unsigned staged_indices[128];
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) staged_indices[threadIdx.x] = map[i];
  __syncthreads();
  unsigned source_index = staged_indices[threadIdx.x];
  if (i < n) out[i] = load_read_only(in + source_index);
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  gather<<<(n + 127) / 128, 128>>>(in, map, out, n);
}

int main() { return cudaDeviceReset() == cudaSuccess ? 0 : 1; }
