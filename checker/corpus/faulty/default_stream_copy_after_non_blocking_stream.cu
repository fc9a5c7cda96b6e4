// problem: permutation/scatter
// expect: race
// cudaMemcpy runs in the default stream, which does not wait for the kernel in a non-blocking stream.
#include <cstddef>

__global__ void scatter(const float* in, const unsigned* map, float* out, std::size_t n) {
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[map[i]] = in[i];
}

void solve(const float* in, const unsigned* map, float* out, std::size_t n) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float* scattered;
  cudaMalloc(&scattered, n * sizeof(float));
  scatter<<<(n + 255) / 256, 256, 0, stream>>>(in, map, scattered, n);
  cudaMemcpy(out, scattered, n * sizeof(float), cudaMemcpyDeviceToDevice);  // <- here
  cudaStreamSynchronize(stream);
  cudaFree(scattered);
  cudaStreamDestroy(stream);
}
