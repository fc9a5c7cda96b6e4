// Find the bug. This program contains exactly one; fix it with the smallest possible change.
//
// For each i in [0, n), let d = a[i] - b[i]. Set out[i] to 0 if d < 0, and otherwise to d * d, clamped to a maximum of
// 255. If d is NaN, out[i] must be NaN.
//
//   a   = [2, 0, 3, 4,   8]
//   b   = [0, 2, 1, 5,  -8]
//   out = [4, 0, 4, 0, 255]
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;

__global__ void square_differences(const float* a, const float* b, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i > n) return;
  const float difference = a[i] - b[i];
  const float square = difference * difference;
  const float clamped_square = square > 255 ? 255 : square;
  out[i] = difference < 0 ? 0 : clamped_square;
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  square_differences<<<block_count, kThreadsPerBlock>>>(a, b, out, n);
}
