// Find the bug. This program contains exactly one; fix it with the smallest possible change.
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
  __shared__ float a_tile[kTileDim][kTileDim];
  __shared__ float b_tile[kTileDim][kTileDim];
  const std::size_t row = std::size_t{blockIdx.y} * kTileDim + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * kTileDim + threadIdx.x;
  float sum = 0;
  for (std::size_t k_offset = 0; k_offset < k; k_offset += kTileDim) {
    const std::size_t a_column = k_offset + threadIdx.x;
    const std::size_t b_row = k_offset + threadIdx.y;
    a_tile[threadIdx.y][threadIdx.x] = row < m && a_column < k ? a[row * k + a_column] : 0;
    b_tile[threadIdx.y][threadIdx.x] = b_row < k && column < n ? b[b_row * n + column] : 0;
    __syncthreads();
    for (unsigned i = 0; i < kTileDim; ++i) sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<dim3(count_tiles(n), count_tiles(m)), dim3(kTileDim, kTileDim)>>>(a, b, c, m, n, k);
}
