// Find the bug. This program contains exactly one; fix it with the smallest possible change.
//
// For each i in [0, n), set out[i] to a[i] + b[i].
//
//   a   = [ 1,  2,  3]
//   b   = [10, 20, 30]
//   out = [11, 22, 33]
//
// All pointers are device pointers, the arrays do not overlap, and n >= 1. The outputs are uninitialized on entry. Do
// not modify the inputs.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;

__global__ void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * gridDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  add_vectors<<<block_count, kThreadsPerBlock>>>(a, b, out, n);
}
