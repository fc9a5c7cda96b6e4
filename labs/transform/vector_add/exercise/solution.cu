// Each thread adds one pair of elements. The last block may contain out-of-range threads, which the bounds check
// disables.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;

__global__ void add_vectors(const float* a, const float* b, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void solve(const float* a, const float* b, float* out, std::size_t n) {
  const auto block_count = static_cast<unsigned>((n + kThreadsPerBlock - 1) / kThreadsPerBlock);
  add_vectors<<<block_count, kThreadsPerBlock>>>(a, b, out, n);
}
