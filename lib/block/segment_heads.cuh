#pragma once

#include "lib/block/reduce_scan.cuh"
#include "lib/core/pack.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// The boundaries of the non-empty segments of one tile, as one head flag per item. The end of the tile also has a flag.
// The object must be in shared memory.
//
// The call sequence is clear, mark_head for each head, and finish_marking. write_offsets enables get_segment_index.
template <class Shape>
class SegmentHeads {
 public:
  // Makes the tile one segment of `item_count` items. All threads must call it. It ends with a barrier.
  __device__ void clear(int item_count) {
    if (get_thread_index() < kWordsPerTile) {
      const unsigned end_flag = get_thread_index() == item_count / kWarpSize ? 1U << item_count % kWarpSize : 0;
      words_[get_thread_index()].head_flags = end_flag | (get_thread_index() == 0 ? 1 : 0);
    }
    if (get_thread_index() == 0) max_length_ = 0;
    __syncthreads();
  }

  // Starts a segment at item `index`, which must not exceed the item count. Any thread may call it.
  __device__ void mark_head(unsigned index) {
    atomicOr(&words_[index / kWarpSize].head_flags, 1U << index % kWarpSize);
  }

  // Returns the maximum of `max_length` over all threads, which must all call it. It contains one barrier.
  __device__ unsigned finish_marking(unsigned max_length) {
    max_length = warp_max(max_length);
    if (get_lane_index() == 0) atomicMax(&max_length_, max_length);
    __syncthreads();
    return max_length_;
  }

  // Returns the head flags of the 32 items from `index`, with that of item `index` in bit 0.
  [[nodiscard]] __device__ unsigned get_head_flags(unsigned index) const {
    return __funnelshift_r(words_[index / kWarpSize].head_flags, words_[index / kWarpSize + 1].head_flags, index);
  }

  // Writes `base` + the index of each head to `offsets`. The last offset, which is the end of the tile, is written
  // twice, so that padding items also have a segment. All threads must call it. It begins with a barrier, and another
  // one must precede any use of `offsets` or get_segment_index.
  __device__ void write_offsets(unsigned* offsets, unsigned base) {
    unsigned head_flags = get_thread_index() < kWordsPerTile ? words_[get_thread_index()].head_flags : 0;
    const auto scan = block_exclusive_sum<Shape::kWarpCount>(static_cast<unsigned>(__popc(head_flags)));
    if (get_thread_index() < kWordsPerTile) {
      words_[get_thread_index()].preceding_segment = static_cast<int>(scan.exclusive_prefix.value) - 1;
    }
#pragma unroll 1
    for (unsigned segment = scan.exclusive_prefix.value; head_flags != 0; head_flags &= head_flags - 1) {
      const unsigned offset =
          base + threadIdx.x * kWarpSize + static_cast<unsigned>(__ffs(static_cast<int>(head_flags)) - 1);
      offsets[segment++] = offset;
      if (segment == scan.aggregate) offsets[segment] = offset;
    }
  }

  // Returns the index in `offsets` of the segment that contains item `row` * 32 + `lane`.
  [[nodiscard]] __device__ int get_segment_index(int row, int lane) const {
    const Word word = words_[row];
    return word.preceding_segment + __popc(word.head_flags & ((2U << lane) - 1));
  }

 private:
  static constexpr int kWordsPerTile = Shape::kTileItems / kWarpSize + 1;
  static_assert(kWordsPerTile <= Shape::kBlockThreads);

  struct alignas(8) Word {
    unsigned head_flags;
    int preceding_segment;  // The segment of the last item of the preceding word.
  };

  Word words_[kWordsPerTile];
  unsigned max_length_;
};

}  // namespace prim::detail
