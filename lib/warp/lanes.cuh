// Thread indices, warp shuffles and warp votes, for one-dimensional blocks. All 32 lanes of a warp must call each
// shuffle and match function together. None of them uses shared memory or a barrier.
#pragma once

#include <cuda_runtime.h>

#include "lib/core/words.cuh"

namespace prim::detail {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullWarpMask = 0xffffffff;

__device__ inline int get_thread_index() { return static_cast<int>(threadIdx.x); }
__device__ inline int get_lane_index() { return static_cast<int>(threadIdx.x % kWarpSize); }
__device__ inline int get_warp_index() { return static_cast<int>(threadIdx.x / kWarpSize); }

// Returns the mask of the lanes with a lower index than the calling lane (%lanemask_lt in PTX).
__device__ inline unsigned get_lower_lanes_mask() { return (1U << get_lane_index()) - 1; }

// Applies `shuffle_word` to each 32-bit word of `value`, and returns the reassembled result.
template <class T, class ShuffleWord>
__device__ T shuffle_words(const T& value, ShuffleWord shuffle_word) {
  const Words<T> words = split_into_words(value);
  return assemble_from_words<T>(make_pack<std::uint32_t, kWordCount<T>>([&](int i) { return shuffle_word(words[i]); }));
}

// Returns the `value` of lane `source_lane`.
template <class T>
__device__ T shuffle_from_lane(const T& value, int source_lane) {
  return shuffle_words(value, [=](std::uint32_t word) { return __shfl_sync(kFullWarpMask, word, source_lane); });
}

// Returns to lane i the `value` of lane i - `lane_offset`, or its own `value` if that lane does not exist.
template <class T>
__device__ T shuffle_up(const T& value, int lane_offset) {
  const auto delta = static_cast<unsigned>(lane_offset);
  return shuffle_words(value, [=](std::uint32_t word) { return __shfl_up_sync(kFullWarpMask, word, delta); });
}

// Returns to lane i the `value` of lane i + `lane_offset`, or its own `value` if that lane does not exist.
template <class T>
__device__ T shuffle_down(const T& value, int lane_offset) {
  const auto delta = static_cast<unsigned>(lane_offset);
  return shuffle_words(value, [=](std::uint32_t word) { return __shfl_down_sync(kFullWarpMask, word, delta); });
}

// Returns the mask of the lanes for which `flag != 0` has the same result as for the calling lane. It uses inline PTX
// because nvcc generates twice as many instructions for the C++ version.
__device__ inline unsigned match_bit(int flag) {
  unsigned peer_mask;
  asm volatile("{ .reg .pred set; setp.ne.s32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
               : "=r"(peer_mask)
               : "r"(flag));
  return peer_mask;
}

// Returns the peer mask: the lanes whose `label` has the same low LabelBits bits as the calling lane's. One ballot per
// bit takes constant time, whereas the latency of __match_any_sync grows with the number of distinct labels.
template <int LabelBits>
__device__ unsigned match_any(int label) {
  unsigned peer_mask = kFullWarpMask;
#pragma unroll
  for (int bit = 0; bit < LabelBits; ++bit) peer_mask &= match_bit(label & (1 << bit));
  return peer_mask;
}

}  // namespace prim::detail
