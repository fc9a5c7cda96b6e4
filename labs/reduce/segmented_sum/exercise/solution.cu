// One warp sums each segment. Its lanes read consecutive elements, and combine their sums with shuffles.
#include <cstddef>

constexpr unsigned kThreadsPerBlock = 256;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kWarpsPerBlock = kThreadsPerBlock / kWarpSize;
constexpr unsigned kFullMask = 0xffffffff;

__global__ void sum_segments(const float* in, const int* offsets, float* out, std::size_t segment_count) {
  const std::size_t segment = std::size_t{blockIdx.x} * kWarpsPerBlock + threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  if (segment >= segment_count) return;  // All lanes of a warp return together.
  const unsigned end = offsets[segment + 1];
  float sum = 0;
  for (unsigned i = offsets[segment] + lane; i < end; i += kWarpSize) sum += in[i];
  for (unsigned offset = kWarpSize / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(kFullMask, sum, offset);
  if (lane == 0) out[segment] = sum;
}

void solve(const float* in, const int* offsets, float* out, std::size_t /*n*/, std::size_t segment_count) {
  const auto block_count = static_cast<unsigned>((segment_count + kWarpsPerBlock - 1) / kWarpsPerBlock);
  sum_segments<<<block_count, kThreadsPerBlock>>>(in, offsets, out, segment_count);
}
