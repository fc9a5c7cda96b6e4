// The second barrier prevents a warp from overwriting the tiles for the next step while another warp still reads them.
// Without it, the program has a write-after-read race whenever k exceeds one tile.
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
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* a, const float* b, float* c, std::size_t m, std::size_t n, std::size_t k) {
  multiply<<<dim3(count_tiles(n), count_tiles(m)), dim3(kTileDim, kTileDim)>>>(a, b, c, m, n, k);
}
