#include "transpose.h"

constexpr unsigned kTileSize = 32;

__global__ void transpose_tiles(const float* in, float* out, unsigned size) {
  __shared__ float tile[kTileSize][kTileSize + 1];  // The padding avoids bank conflicts.
  const unsigned first_row = blockIdx.y * kTileSize;
  const unsigned first_column = blockIdx.x * kTileSize;
  tile[threadIdx.y][threadIdx.x] = in[(first_row + threadIdx.y) * size + first_column + threadIdx.x];
  __syncthreads();
  out[(first_column + threadIdx.y) * size + first_row + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void transpose(const float* in, float* out, unsigned size) {
  transpose_tiles<<<dim3(size / kTileSize, size / kTileSize), dim3(kTileSize, kTileSize)>>>(in, out, size);
}
