// problem: reduce/sum
// expect: race
// atomicAdd_block is atomic only with respect to the threads of one block, but all blocks add to the same address.
#include <cstddef>

__global__ void reduce_sum(const int* in, unsigned long long* out, std::size_t n) {
  unsigned long long sum = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  atomicAdd_block(out, sum);  // <- here
}

void solve(const int* in, long long* out, std::size_t n) {
  cudaMemset(out, 0, sizeof *out);
  reduce_sum<<<4, 64>>>(in, reinterpret_cast<unsigned long long*>(out), n);
}
