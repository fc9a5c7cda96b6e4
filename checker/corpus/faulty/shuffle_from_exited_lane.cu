// problem: reduce/max
// expect: divergent-barrier
// If n < 32, the out-of-range lanes return, and the values that the other lanes shuffle from them are undefined.
#include <cstddef>

__global__ void reduce_max(const float* in, float* out, std::size_t n) {
  if (threadIdx.x >= n) return;
  float maximum = in[threadIdx.x];
  for (std::size_t i = threadIdx.x + 32; i < n; i += 32) maximum = fmaxf(maximum, in[i]);
  for (int offset = 16; offset > 0; offset /= 2) {
    maximum = fmaxf(maximum, __shfl_down_sync(0xffffffff, maximum, offset));  // <- here
  }
  if (threadIdx.x == 0) *out = maximum;
}

void solve(const float* in, float* out, std::size_t n) { reduce_max<<<1, 32>>>(in, out, n); }
