// The histogram's path for an array of bytes, or a transformed view of one. Its kernel counts the 256 byte values, and
// only then maps each value that occurred to its bin, so that a sample costs three instructions for any function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lib/core/launch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/histogram/plan.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// Decomposes the view `In`, if kIsByteView is true: get_bytes(in) returns its array, and compute_element(in, byte)
// returns the element of `in` for a byte of that array.
template <View In>
struct ByteViewTraits {
  static constexpr bool kIsByteView = false;
};

template <class Byte>
struct ByteViewTraits<PointerView<Byte>> {
  static constexpr bool kIsByteView = sizeof(Byte) == 1;

  __device__ static const std::uint8_t* get_bytes(const PointerView<Byte>& in) {
    return reinterpret_cast<const std::uint8_t*>(in.data);
  }
  __device__ static auto compute_element(const PointerView<Byte>& /*in*/, std::uint8_t byte) {
    return bit_cast_padded<std::remove_const_t<Byte>>(byte);
  }
};

template <class Base, class Function>
struct ByteViewTraits<TransformView<Base, Function>> {
  static constexpr bool kIsByteView = ByteViewTraits<Base>::kIsByteView;

  __device__ static const std::uint8_t* get_bytes(const TransformView<Base, Function>& in) {
    return ByteViewTraits<Base>::get_bytes(in.base);
  }
  __device__ static auto compute_element(const TransformView<Base, Function>& in, std::uint8_t byte) {
    return detail::invoke_on_element(in.function, ByteViewTraits<Base>::compute_element(in.base, byte));
  }
};

// Calls body(byte) for the calling thread's share of the `n` elements of `bytes`, with vectorized grid-stride loads.
template <class Body>
__device__ void for_each_byte(const std::uint8_t* bytes, std::size_t n, Body body) {
  const std::size_t thread = std::size_t{blockIdx.x} * kByteHistogramThreads + threadIdx.x;
  const std::size_t head_size = select_min(n, -reinterpret_cast<std::uintptr_t>(bytes) % sizeof(uint4));
  const std::size_t vector_count = (n - head_size) / sizeof(uint4);
  const std::size_t tail_offset = head_size + vector_count * sizeof(uint4);
  const std::size_t stride = std::size_t{gridDim.x} * kByteHistogramThreads;
  const auto load_vector = [&](std::size_t i) { return reinterpret_cast<const uint4*>(bytes + head_size)[i]; };
  uint4 vector = thread < vector_count ? load_vector(thread) : uint4{};
  if (thread < head_size) body(bytes[thread]);
  if (thread < n - tail_offset) body(bytes[tail_offset + thread]);
  for (std::size_t i = thread; i < vector_count; i += stride) {
    const Words<uint4> words = split_into_words(vector);
    if (i + stride < vector_count) vector = load_vector(i + stride);
#pragma unroll
    for (unsigned byte = 0; byte < sizeof(uint4); ++byte)
      body(__byte_perm(words.items[byte / 4], 0, 0x4440 + byte % 4));
  }
}

template <View In, class Counter>
__global__ void __launch_bounds__(kByteHistogramThreads,
                                  clamp_blocks_per_sm(kByteHistogramThreads, kByteHistogramBlocksPerSm))
    byte_histogram_kernel(In in, std::size_t n, Counter* counts, std::size_t bin_count) {
  constexpr unsigned kValueCount = 256;
  // Each lane has its own counter for each value, in its own bank.
  __shared__ alignas(uint4) unsigned value_counts[kValueCount][kWarpSize];
  __shared__ unsigned low_bin_counts[kValueCount];  // Combines the values that share one of the first bins.
#pragma unroll
  for (unsigned i = 0; i < sizeof value_counts / sizeof(uint4); i += kByteHistogramThreads)
    reinterpret_cast<uint4*>(value_counts)[i + threadIdx.x] = {};
  if (threadIdx.x < kValueCount) low_bin_counts[threadIdx.x] = 0;
  __syncthreads();
  for_each_byte(ByteViewTraits<In>::get_bytes(in), n,
                [&](unsigned value) { atomicAdd(&value_counts[value][get_lane_index()], 1U); });
  __syncthreads();

  wait_for_prerequisite_grid();
  unsigned count = 0;
  if (threadIdx.x < kValueCount) {
#pragma unroll
    for (unsigned i = 0; i < kWarpSize; ++i) count += value_counts[threadIdx.x][(threadIdx.x + i) % kWarpSize];
  }
  if (count > 0) {
    const auto bin =
        static_cast<std::size_t>(+ByteViewTraits<In>::compute_element(in, static_cast<std::uint8_t>(threadIdx.x)));
    if (bin < kValueCount) {
      atomicAdd(&low_bin_counts[bin], count);
    } else if (bin < bin_count) {
      atomicAdd(counts + bin, Counter{count});
    }
  }
  __syncthreads();
  if (threadIdx.x < select_min<std::size_t>(bin_count, kValueCount) && low_bin_counts[threadIdx.x] > 0)
    atomicAdd(counts + threadIdx.x, Counter{low_bin_counts[threadIdx.x]});
}

// Enqueues the byte path, which adds `n` > 0 samples to `counts`. It must directly follow enqueue_zero_fill, because
// its kernel reads `in` before it waits for the prerequisite grid.
template <View In, class Counter>
void enqueue_byte_histogram(In in, Counter* counts, std::size_t n, std::size_t bin_count, const HistogramPlan& plan,
                            cudaStream_t stream) {
  const std::size_t block_count = select_max(
      select_min(ceil_div(n, kByteHistogramThreads * sizeof(uint4)), plan.sm_count * kByteHistogramBlocksPerSm),
      ceil_div(n, kMaxSamplesPerBlock));
  launch_kernel(byte_histogram_kernel<In, Counter>,
                {block_count, kByteHistogramThreads, stream, LaunchMode::kProgrammaticDependent}, in, n, counts,
                bin_count);
}

}  // namespace prim::detail
