// problem: reduce/norm
// expect: passed
// The occupancy API selects the block size for cudaLaunchKernel. The square root is x * rsqrtf(x), which may differ
// from the correctly rounded result by a few ulps.
#include <cstddef>

__global__ void compute_norm(const float* in, float* out, std::size_t n) {
  __shared__ double total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  double sum = 0;
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) sum += double(in[i]) * in[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) *out = total > 0 ? float(total) * rsqrtf(float(total)) : 0;
}

void solve(const float* in, float* out, std::size_t n) {
  int min_grid_size, block_size;
  cudaOccupancyMaxPotentialBlockSize(&min_grid_size, &block_size, compute_norm);
  void* arguments[] = {&in, &out, &n};
  cudaLaunchKernel(reinterpret_cast<void*>(compute_norm), 1, block_size, arguments, 0, nullptr);
}
