// The last valid index is n - 1, so the bounds check must reject i == n too. Otherwise one thread accesses the element
// after the end of each array, which rarely faults on a GPU and does not affect the output.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;

__global__ void square_differences(const float* a, const float* b, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float difference = a[i] - b[i];
  const float square = difference * difference;
  const float clamped_square = square > 255 ? 255 : square;
  out[i] = difference < 0 ? 0 : clamped_square;
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  square_differences<<<block_count, kThreadsPerBlock>>>(a, b, out, n);
}
