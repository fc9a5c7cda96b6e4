// problem: permutation/scatter
// expect: compile-error
// An extended __device__ lambda cannot capture by reference, because the references would be host addresses.
#include <cstddef>

template <class Function>
__global__ void for_each_index(std::size_t n, Function function) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) function(i);
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  auto scatter_element = [&] __device__(std::size_t i) { out[map[i]] = in[i]; };  // <- here
  for_each_index<<<(n + 255) / 256, 256>>>(n, scatter_element);
}
