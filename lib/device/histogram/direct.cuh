// The histogram's direct path, which counts with global atomics. Atomics on one address are serialized, so each block
// combines the repeated bins of its tile in a direct-mapped cache in shared memory.
#pragma once

#include <cstddef>

#include "lib/core/launch.cuh"
#include "lib/device/histogram/load_bins.cuh"

namespace prim::detail {

// Returns the cache slot of `bin`. Adjacent bins have adjacent slots, so that the cache is flushed with coalesced
// atomics. The high bits are hashed, so that bins with a power-of-two stride do not collide.
template <unsigned SlotCount>
__device__ unsigned get_cache_slot(std::size_t bin) {
  constexpr unsigned kFibonacciMultiplier = 0x9e3779b1;
  const unsigned hash = static_cast<unsigned>(bin / SlotCount) * kFibonacciMultiplier;
  return (static_cast<unsigned>(bin) + __umulhi(hash, SlotCount)) % SlotCount;
}

// Adds tile blockIdx.x to `counts`. Each sample writes its bin to the tag of its slot, and an arbitrary write wins. The
// more frequent a bin is, the more likely it is to be cached.
template <class Shape, View In, class Counter>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    direct_histogram_kernel(In in, Extent extent, Counter* counts, std::size_t bin_count) {
  constexpr unsigned kSlotCount = 2048;
  __shared__ unsigned long long tags[kSlotCount];
  __shared__ unsigned cached_counts[kSlotCount];
  const auto bins = load_bins<Shape>(in, extent, blockIdx.x, std::size_t{0}, bin_count);
  for (unsigned slot = threadIdx.x; slot < kSlotCount; slot += Shape::kBlockThreads) cached_counts[slot] = 0;
#pragma unroll
  for (const std::size_t bin : bins.items) {
    if (bin < bin_count) atomicExch(&tags[get_cache_slot<kSlotCount>(bin)], bin);
  }
  __syncthreads();
  wait_for_prerequisite_grid();
#pragma unroll
  for (const std::size_t bin : bins.items) {
    if (bin == bin_count) continue;
    const unsigned slot = get_cache_slot<kSlotCount>(bin);
    if (tags[slot] == bin) {
      atomicAdd(&cached_counts[slot], 1U);
    } else {
      atomicAdd(counts + bin, Counter{1});
    }
  }
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < kSlotCount; slot += Shape::kBlockThreads) {
    if (cached_counts[slot] > 0) atomicAdd(counts + tags[slot], Counter{cached_counts[slot]});
  }
}

// Enqueues the direct path, which adds `n` > 0 samples to `counts`. It must directly follow enqueue_zero_fill, because
// its kernel reads `in` before it waits for the prerequisite grid.
template <class Shape, View In, class Counter>
void enqueue_direct_histogram(In in, Counter* counts, std::size_t n, std::size_t bin_count, cudaStream_t stream) {
  const Extent extent = make_peeled_extent<Shape>(n, in);
  launch_kernel(direct_histogram_kernel<Shape, In, Counter>,
                {extent.get_tile_count<Shape>(), Shape::kBlockThreads, stream, LaunchMode::kProgrammaticDependent}, in,
                extent, counts, bin_count);
}

}  // namespace prim::detail
