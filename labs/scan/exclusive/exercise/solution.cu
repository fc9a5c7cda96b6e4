// Each block scans its own elements. The blocks' totals are then scanned in the same way, which gives each block the
// sum of all that comes before it.
#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kLanes = 32;
constexpr unsigned kWarps = kThreads / kLanes;
constexpr unsigned kAllLanes = 0xffffffff;

struct Sums {
  int before;  // Of the lower threads' values.
  int total;   // Of the whole block's.
};

// Scans one value from each thread of the block. Only the warps' totals go through shared memory.
__device__ Sums block_scan(int value) {
  __shared__ int warp_totals[kWarps];
  const unsigned lane = threadIdx.x % kLanes;
  const unsigned my_warp = threadIdx.x / kLanes;
  int through = value;
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const int left = __shfl_up_sync(kAllLanes, through, distance);
    if (lane >= distance) through += left;
  }
  if (lane == kLanes - 1) warp_totals[my_warp] = through;
  __syncthreads();

  Sums sums{.before = through - value, .total = 0};
  for (unsigned warp = 0; warp < kWarps; ++warp) {
    if (warp == my_warp) sums.before += sums.total;
    sums.total += warp_totals[warp];
  }
  return sums;
}

__global__ void scan_blocks(const int* in, int* out, int* totals, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // Spare threads stay, with a 0, because the shuffles need every lane.
  const int value = i < n ? in[i] : 0;
  const Sums sums = block_scan(value);
  if (i < n) out[i] = sums.before;
  if (threadIdx.x == 0) totals[blockIdx.x] = sums.total;
}

__global__ void add_offsets(int* out, const int* scanned_totals, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] += scanned_totals[blockIdx.x];
}

void solve(const int* in, int* out, std::size_t n) {
  const auto blocks = static_cast<unsigned>((n + kThreads - 1) / kThreads);
  int* totals = nullptr;
  cudaMallocAsync(&totals, blocks * sizeof(int), nullptr);
  scan_blocks<<<blocks, kThreads>>>(in, out, totals, n);
  if (blocks > 1) {
    solve(totals, totals, blocks);  // In place is safe: each thread reads only the element that it writes.
    add_offsets<<<blocks, kThreads>>>(out, totals, n);
  }
  cudaFreeAsync(totals, nullptr);
}
