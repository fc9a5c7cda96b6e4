// problem: reduce/norm
// expect: uninitialized-read
// The local variable `sum` has no initializer.
#include <cstddef>

__global__ void compute_norm(const float* in, float* out, std::size_t n) {
  double sum;
  for (std::size_t i = threadIdx.x; i < n; i += 32) sum += double(in[i]) * in[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) *out = sqrt(sum);
}

void solve(const float* in, float* out, std::size_t n) { compute_norm<<<1, 32>>>(in, out, n); }
