// problem: permutation/scatter
// expect: race
// One stream inverts the map and another gathers through the inverse, with no event that orders the two kernels.
#include <cstddef>

__global__ void invert_map(const unsigned* map, unsigned* inverse_map, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) inverse_map[map[i]] = i;
}

__global__ void gather(const float* in, const unsigned* inverse_map, float* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[inverse_map[i]];  // <- here
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  cudaStream_t invert_stream, gather_stream;
  cudaStreamCreate(&invert_stream);
  cudaStreamCreate(&gather_stream);
  unsigned* inverse_map;
  cudaMalloc(&inverse_map, n * sizeof(unsigned));
  cudaMemset(inverse_map, 0, n * sizeof(unsigned));
  invert_map<<<(n + 255) / 256, 256, 0, invert_stream>>>(map, inverse_map, n);
  gather<<<(n + 255) / 256, 256, 0, gather_stream>>>(in, inverse_map, out, n);
  cudaDeviceSynchronize();
  cudaFree(inverse_map);
  cudaStreamDestroy(invert_stream);
  cudaStreamDestroy(gather_stream);
}
