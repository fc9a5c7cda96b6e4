// problem: reduce/sum
// expect: passed
// A grid-stride loop runs on 2^21 threads at every size, which is cheap on a GPU and expensive to emulate.
#include <cstddef>

__device__ long long reduce_warp(long long sum) {
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  return sum;
}

__global__ void reduce_sum(const int* in, unsigned long long* out, std::size_t n) {
  __shared__ long long warp_sums[32];
  long long sum = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sum = reduce_warp(sum);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = reduce_warp(warp_sums[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(out, static_cast<unsigned long long>(sum));
}

void solve(const int* in, long long* out, std::size_t n) {
  cudaMemset(out, 0, sizeof *out);
  reduce_sum<<<2048, 1024>>>(in, reinterpret_cast<unsigned long long*>(out), n);
}
