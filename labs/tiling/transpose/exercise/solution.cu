// Each thread of a two-dimensional grid moves one element. The loads are coalesced and the stores are not; the exercise
// transpose-coalesce corrects that.
#include <cstddef>

constexpr unsigned kTileDim = 32;

__global__ void transpose(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const std::size_t row = std::size_t{blockIdx.y} * kTileDim + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * kTileDim + threadIdx.x;
  if (row < row_count && column < column_count) out[column * row_count + row] = in[row * column_count + column];
}

unsigned count_tiles(std::size_t extent) { return static_cast<unsigned>((extent + kTileDim - 1) / kTileDim); }

void solve(const float* in, float* out, std::size_t row_count, std::size_t column_count) {
  const dim3 grid(count_tiles(column_count), count_tiles(row_count));
  transpose<<<grid, dim3(kTileDim, kTileDim)>>>(in, out, row_count, column_count);
}
