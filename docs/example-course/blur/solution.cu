#include "border.h"

constexpr int kTileWidth = 16;

__global__ void blur(const unsigned char* image, float* out, int rows, int columns, int radius) {
  const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (row >= rows || column >= columns) return;
  const float weight = 1.0f / static_cast<float>((2 * radius + 1) * (2 * radius + 1));
  float mean = 0;
  for (int y = row - radius; y <= row + radius; ++y) {
    for (int x = column - radius; x <= column + radius; ++x) {
      mean += weight * static_cast<float>(image[clamp_index(y, rows) * columns + clamp_index(x, columns)]);
    }
  }
  out[row * columns + column] = mean;
}

void solve(const unsigned char* image, float* out, int rows, int columns, int radius) {
  const dim3 grid((columns + kTileWidth - 1) / kTileWidth, (rows + kTileWidth - 1) / kTileWidth);
  blur<<<grid, dim3(kTileWidth, kTileWidth)>>>(image, out, rows, columns, radius);
}
