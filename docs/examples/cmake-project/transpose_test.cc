#include "transpose.h"

#include <cuda_runtime.h>

int main() {
  constexpr unsigned kSize = 128;
  float* in = nullptr;
  float* out = nullptr;
  cudaMallocManaged(&in, sizeof(float) * kSize * kSize);
  cudaMallocManaged(&out, sizeof(float) * kSize * kSize);
  for (unsigned i = 0; i < kSize * kSize; ++i) in[i] = static_cast<float>(i);
  transpose(in, out, kSize);
  bool is_correct = cudaDeviceSynchronize() == cudaSuccess;
  for (unsigned i = 0; i < kSize * kSize; ++i) is_correct = is_correct && out[i] == in[i % kSize * kSize + i / kSize];
  cudaFree(in);
  cudaFree(out);
  return is_correct ? 0 : 1;
}
