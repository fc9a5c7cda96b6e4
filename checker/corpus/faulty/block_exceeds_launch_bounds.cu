// problem: permutation/scatter
// expect: cuda-error
// The launch has 512 threads per block, but __launch_bounds__ allows at most 256.
#include <cstddef>

__global__ void __launch_bounds__(256) scatter(const float* in, const unsigned* map, float* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[map[i]] = in[i];
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  scatter<<<(n + 511) / 512, 512>>>(in, map, out, n);  // <- here
}
