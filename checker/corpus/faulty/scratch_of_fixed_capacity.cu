// problem: reduce/max
// expect: out-of-bounds
// The scratch array holds 4096 block maxima, which is too few when n > 131,072.
#include <cmath>
#include <cstddef>

// Reduces each range of `items_per_block` elements with one warp.
__global__ void reduce_ranges(const float* in, float* block_maxima, std::size_t n, std::size_t items_per_block) {
  std::size_t begin = blockIdx.x * items_per_block, end = min(n, begin + items_per_block);
  float maximum = -INFINITY;
  for (std::size_t i = begin + threadIdx.x; i < end; i += 32) maximum = fmaxf(maximum, in[i]);
  for (int offset = 16; offset > 0; offset /= 2) maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, offset));
  if (threadIdx.x == 0) block_maxima[blockIdx.x] = maximum;  // <- here
}

void solve(const float* in, float* out, std::size_t n) {
  unsigned block_count = (n + 31) / 32;
  float* block_maxima;
  cudaMalloc(&block_maxima, 4096 * sizeof(float));
  reduce_ranges<<<block_count, 32>>>(in, block_maxima, n, 32);
  reduce_ranges<<<1, 32>>>(block_maxima, out, block_count, block_count);
  cudaFree(block_maxima);
}
