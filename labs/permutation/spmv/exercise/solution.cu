// A group of 8 lanes multiplies each row. It reads 32 consecutive bytes of `values` and of `columns` at a time.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;
constexpr unsigned kLanesPerRow = 8;
constexpr unsigned kRowsPerBlock = kThreadsPerBlock / kLanesPerRow;
constexpr unsigned kFullMask = 0xffffffff;

__global__ void multiply_rows(const int* offsets, const int* columns, const float* values, const float* x, float* y,
                              std::size_t row_count) {
  const std::size_t row = std::size_t{blockIdx.x} * kRowsPerBlock + threadIdx.x / kLanesPerRow;
  const unsigned lane = threadIdx.x % kLanesPerRow;
  float sum = 0;
  if (row < row_count) {  // Out-of-range threads must also execute the shuffles.
    const unsigned end = offsets[row + 1];
    for (unsigned i = offsets[row] + lane; i < end; i += kLanesPerRow) sum += values[i] * x[columns[i]];
  }
  for (unsigned offset = kLanesPerRow / 2; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(kFullMask, sum, offset, kLanesPerRow);
  }
  if (row < row_count && lane == 0) y[row] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
           std::size_t row_count) {
  const auto block_count = static_cast<unsigned>((row_count + kRowsPerBlock - 1) / kRowsPerBlock);
  multiply_rows<<<block_count, kThreadsPerBlock>>>(offsets, columns, values, x, y, row_count);
}
