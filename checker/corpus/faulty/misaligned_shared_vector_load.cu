// problem: reduce/sum
// expect: out-of-bounds
// An int4 load requires 16-byte alignment, but the compiler places `tile` 4 bytes after `valid_count`.
#include <cstddef>

constexpr unsigned kTileSize = 128;

__global__ void reduce_sum(const int* in, unsigned long long* out, std::size_t n) {
  __shared__ unsigned valid_count;
  __shared__ int tile[kTileSize];
  std::size_t tile_offset = blockIdx.x * kTileSize;
  if (threadIdx.x == 0) valid_count = min(n - tile_offset, std::size_t{kTileSize});
  __syncthreads();
  for (unsigned k = threadIdx.x; k < kTileSize; k += 32) tile[k] = k < valid_count ? in[tile_offset + k] : 0;
  __syncthreads();
  int4 items = reinterpret_cast<const int4*>(tile)[threadIdx.x];  // <- here
  atomicAdd(out, 0ULL + items.x + items.y + items.z + items.w);
}

void solve(const int* in, long long* out, std::size_t n) {
  cudaMemset(out, 0, sizeof *out);
  reduce_sum<<<(n + kTileSize - 1) / kTileSize, 32>>>(in, reinterpret_cast<unsigned long long*>(out), n);
}
