// problem: reduce/max
// expect: divergent-barrier
// Both branches call a function that contains a barrier. The source line is the same, but the call sites differ.
#include <cmath>
#include <cstddef>

constexpr unsigned kBlockSize = 64;

__device__ void store_and_synchronize(float* tile, float value) {
  tile[threadIdx.x] = value;
  __syncthreads();
}

__global__ void reduce_max(const float* in, float* out, std::size_t n) {
  __shared__ float tile[kBlockSize];
  if (threadIdx.x < n) {
    float maximum = -INFINITY;
    for (std::size_t i = threadIdx.x; i < n; i += kBlockSize) maximum = fmaxf(maximum, in[i]);
    store_and_synchronize(tile, maximum);
    if (threadIdx.x != 0) return;
    for (float thread_maximum : tile) maximum = fmaxf(maximum, thread_maximum);
    *out = maximum;
  } else {
    store_and_synchronize(tile, -INFINITY);
  }
}

void solve(const float* in, float* out, std::size_t n) { reduce_max<<<1, kBlockSize>>>(in, out, n); }
