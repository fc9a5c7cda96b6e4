// problem: reduce/max
// expect: passed
// As in the CUDA Programming Guide, the atomicCAS loop starts with a non-atomic load. A stale value only costs a retry.
#include <cstddef>

__device__ void atomic_max(float* address, float value) {
  unsigned* bits = reinterpret_cast<unsigned*>(address);
  unsigned observed = *bits, expected;
  do {
    expected = observed;
    observed = atomicCAS(bits, expected, __float_as_uint(fmaxf(__uint_as_float(expected), value)));
  } while (observed != expected);
}

__global__ void reduce_max(const float* in, float* out, std::size_t n) {
  float maximum = in[0];
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    maximum = fmaxf(maximum, in[i]);
  }
  atomic_max(out, maximum);
}

void solve(const float* in, float* out, std::size_t n) {
  cudaMemcpy(out, in, sizeof(float), cudaMemcpyDeviceToDevice);
  reduce_max<<<8, 64>>>(in, out, n);
}
