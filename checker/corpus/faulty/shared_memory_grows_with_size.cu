// problem: permutation/gather
// expect: cuda-error
// The whole input is staged in dynamic shared memory, so the launch exceeds the limit of 48 KiB when n > 12,288.
#include <cstddef>

__global__ void gather(const float* in, const unsigned* map, float* out, std::size_t n) {
  extern __shared__ float staged[];
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) staged[i] = in[i];
  __syncthreads();
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) out[i] = staged[map[i]];
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  gather<<<1, 256, n * sizeof(float)>>>(in, map, out, n);  // <- here
}
