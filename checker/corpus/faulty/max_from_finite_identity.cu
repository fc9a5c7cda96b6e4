// problem: reduce/max
// expect: wrong-result
// The maximum starts at -10^6 instead of -infinity, so the result is wrong if every element is less than that.
#include <cstddef>

__global__ void reduce_max(const float* in, float* out, std::size_t n) {
  float maximum = -1e6f;
  for (std::size_t i = threadIdx.x; i < n; i += 32) maximum = fmaxf(maximum, in[i]);
  for (int offset = 16; offset > 0; offset /= 2) maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, offset));
  if (threadIdx.x == 0) *out = maximum;
}

void solve(const float* in, float* out, std::size_t n) { reduce_max<<<1, 32>>>(in, out, n); }
