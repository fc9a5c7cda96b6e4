// problem: permutation/gather
// expect: wrong-result
// The grid has at most 2048 blocks and the kernel has no grid-stride loop, so it covers only 524,288 elements.
#include <algorithm>
#include <cstddef>

__global__ void gather(const float* in, const unsigned* map, float* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[map[i]];
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  gather<<<std::min<std::size_t>((n + 255) / 256, 2048), 256>>>(in, map, out, n);
}
