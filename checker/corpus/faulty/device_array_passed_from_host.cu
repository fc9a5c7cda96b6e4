// problem: reduce/norm
// expect: out-of-bounds
// In host code, the name of a __device__ array is a host address. cudaGetSymbolAddress returns the device address.
#include <cstddef>

__device__ double device_sums[64];

__global__ void compute_norm(const float* in, double* thread_sums, float* out, std::size_t n) {
  double sum = 0;
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) sum += double(in[i]) * in[i];
  thread_sums[threadIdx.x] = sum;  // <- here
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned thread = 1; thread < blockDim.x; ++thread) sum += thread_sums[thread];
  *out = sqrt(sum);
}

void solve(const float* in, float* out, std::size_t n) { compute_norm<<<1, 64>>>(in, device_sums, out, n); }
