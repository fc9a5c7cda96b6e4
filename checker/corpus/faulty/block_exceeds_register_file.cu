// problem: permutation/gather
// expect: cuda-error
// Each thread holds 80 elements in registers, but a block of 1024 threads can have at most 64 registers per thread.
#include <cstddef>

constexpr unsigned kBlockSize = 1024;
constexpr unsigned kItemsPerThread = 80;
constexpr unsigned kTileSize = kBlockSize * kItemsPerThread;

__global__ void gather(const float* in, const unsigned* map, float* out, std::size_t n) {
  std::size_t first_index = blockIdx.x * kTileSize + threadIdx.x;
  float items[kItemsPerThread];
#pragma unroll
  for (unsigned k = 0; k < kItemsPerThread; ++k) {
    std::size_t i = first_index + k * kBlockSize;
    items[k] = i < n ? in[map[i]] : 0;
  }
#pragma unroll
  for (unsigned k = 0; k < kItemsPerThread; ++k) {
    std::size_t i = first_index + k * kBlockSize;
    if (i < n) out[i] = items[k];
  }
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  gather<<<(n + kTileSize - 1) / kTileSize, kBlockSize>>>(in, map, out, n);  // <- here
}
