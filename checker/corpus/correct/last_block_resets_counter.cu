// problem: reduce/sum
// expect: passed
// The last-block reduction of the CUDA Programming Guide: volatile partial sums, one fence before atomicInc, and a
// non-atomic reset of the counter. The initial value comes from pinned memory that the C library writes.
#include <cstddef>
#include <cstdio>

constexpr unsigned kBlockCount = 16;
__device__ unsigned finished_block_count = 0;

__device__ long long reduce_warp(long long sum) {
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  return sum;
}

__global__ void reduce_sum(const int* in, volatile long long* block_sums, long long* out, std::size_t n) {
  __shared__ bool is_last_block;
  long long sum = 0;
  for (std::size_t i = blockIdx.x * 32 + threadIdx.x; i < n; i += kBlockCount * 32) sum += in[i];
  sum = reduce_warp(sum);
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
    __threadfence();
    is_last_block = atomicInc(&finished_block_count, kBlockCount) == kBlockCount - 1;
  }
  __syncthreads();
  if (!is_last_block) return;
  sum = reduce_warp(threadIdx.x < kBlockCount ? block_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) {
    *out += sum;
    finished_block_count = 0;
  }
}

void solve(const int* in, long long* out, std::size_t n) {
  long long *initial_value, *block_sums;
  cudaMallocHost(&initial_value, sizeof(long long));
  cudaMalloc(&block_sums, kBlockCount * sizeof(long long));
  std::sscanf("0", "%lld", initial_value);
  cudaMemcpy(out, initial_value, sizeof(long long), cudaMemcpyHostToDevice);
  reduce_sum<<<kBlockCount, 32>>>(in, block_sums, out, n);
  cudaFree(block_sums);
  cudaFreeHost(initial_value);
}
