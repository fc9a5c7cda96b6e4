// Each thread computes one element of `c`. threadIdx.x indexes the columns, so the accesses to `b` and `c` are
// coalesced.
#include <cstddef>

constexpr unsigned kTileDim = 16;

__global__ void multiply(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  const std::size_t row = std::size_t{blockIdx.y} * kTileDim + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * kTileDim + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (std::size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<dim3(count_tiles(n), count_tiles(m)), dim3(kTileDim, kTileDim)>>>(a, b, c, m, n, k);
}
