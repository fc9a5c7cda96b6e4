// This program is correct, but it loads two operands from global memory for every multiplication. Stage tiles of `a`
// and `b` in shared memory, so that the sector count falls to less than a sixth.
//
// Write the product of the m by k matrix `a` and the k by n matrix `b` to the m by n matrix `c`. All three are row-
// major: c[row * n + column] is the sum of a[row * k + i] * b[i * n + column] for all i < k.
//
//   m = 1, n = 3, k = 2
//   a = [1, 10]   b = [1, 2, 3,   gives   c = [41, 52, 63]
//                      4, 5, 6]
//
// All pointers are device pointers, the arrays do not overlap, and m, n and k are at least 1. The outputs are
// uninitialized on entry. Do not modify the inputs.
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
