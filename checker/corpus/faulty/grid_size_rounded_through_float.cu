// problem: transform/clamped_square
// expect: wrong-result
// The block count is computed in float, which rounds n = 2^24 + 1 down to 2^24. No thread writes the last element.
#include <cmath>
#include <cstddef>

__global__ void clamp_square(const float* a, const float* b, float* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float delta = a[i] - b[i];
  out[i] = delta < 0 ? 0 : delta * delta > 255 ? 255 : delta * delta;
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  unsigned block_count = std::ceil(static_cast<float>(n) / 512);
  clamp_square<<<block_count, 512>>>(a, b, out, n);
}
