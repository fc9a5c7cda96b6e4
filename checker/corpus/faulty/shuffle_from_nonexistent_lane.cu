// problem: reduce/sum
// expect: divergent-barrier
// The last warp of a block of 100 threads has four lanes, which shuffle from lanes that do not exist.
#include <cstddef>

__global__ void reduce_sum(const int* in, unsigned long long* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  long long sum = i < n ? in[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);  // <- here
  if (threadIdx.x % 32 == 0) atomicAdd(out, static_cast<unsigned long long>(sum));
}

void solve(const int* in, long long* out, std::size_t n) {
  cudaMemset(out, 0, sizeof *out);
  reduce_sum<<<(n + 99) / 100, 100>>>(in, reinterpret_cast<unsigned long long*>(out), n);
}
