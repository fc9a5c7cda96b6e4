// Merge path divides a stable merge of two sorted sequences, `a` and `b`, into independent parts of equal size. The
// first `diagonal` outputs consist of a prefix of `a` and a prefix of `b`, and one search finds their lengths. Among
// equivalent keys, those of `a` come first.
//
// If the inputs are not sorted, the result is unspecified, but all accesses are within the inputs.
#pragma once

#include <cuda/std/bit>

#include "lib/core/arithmetic.cuh"
#include "lib/core/binary_search.cuh"
#include "lib/core/invoke.cuh"
#include "lib/core/pack.cuh"
#include "lib/warp/search.cuh"

namespace prim::detail {

// Whether each thread performs its own search, or all 32 lanes of a warp perform one search together.
enum class SearchScope : bool { kThread, kWarp };

// Returns the number of elements of `a` among the first `diagonal` <= a_size + b_size outputs.
// is_b_first(a_index, b_index) must return whether b[b_index] precedes a[a_index] in the output.
template <SearchScope Scope = SearchScope::kThread, class Index, class IsBFirst>
__device__ Index find_merge_path(Index a_size, Index b_size, Index diagonal, IsBFirst is_b_first) {
  const Index begin = diagonal - select_min(diagonal, b_size);
  const Index end = select_min(diagonal, a_size);
  const auto is_in_prefix = [&](Index a_index) { return !is_b_first(a_index, diagonal - 1 - a_index); };
  if constexpr (Scope == SearchScope::kWarp) {
    return warp_find_partition_point(begin, end, is_in_prefix);
  } else {
    return find_partition_point(begin, end, is_in_prefix);
  }
}

// The indices of two sorted ranges of one array: [a_begin, a_end) and [b_begin, b_end), where a_end <= b_begin.
struct MergeRanges {
  int a_begin;
  int a_end;
  int b_begin;
  int b_end;
};

// Addresses an array in shared memory by byte offsets, which saves one instruction for each load.
template <class Key>
struct ByteAddressedKeys {
  static constexpr int kKeyBytes = sizeof(Key);
  const Key* keys;

  [[nodiscard]] __device__ Key load_key(int byte_offset) const {
    return *reinterpret_cast<const Key*>(reinterpret_cast<const char*>(keys) + byte_offset);
  }
};

// Returns what remains of `ranges` of `keys` after the first `diagonal` outputs of their merge. If adjacent lanes pass
// diagonals that differ by an odd Count, then steps that are multiples of Count have few bank conflicts.
template <int Count, class Key, class Compare>
__device__ MergeRanges skip_to_diagonal(const Key* keys, MergeRanges ranges, int diagonal, const Compare& less) {
  constexpr int kKeyBytes = sizeof(Key);
  const ByteAddressedKeys<Key> array{keys};
  const int b_count = select_min(diagonal, ranges.b_end - ranges.b_begin);
  const int a_limit = select_min(ranges.a_begin + diagonal, ranges.a_end) * kKeyBytes;
  int a_offset = (ranges.a_begin + diagonal - b_count) * kKeyBytes;
  int b_offset = (ranges.b_begin + b_count) * kKeyBytes;
  const auto try_step = [&](int step) {
    if (a_offset + step > a_limit) return;
    if (detail::invoke_on_device(less, array.load_key(b_offset - step), array.load_key(a_offset + step - kKeyBytes))) {
      return;
    }
    a_offset += step;
    b_offset -= step;
  };
  // The coarse steps add up to at least max_distance - Count, and the fine steps to at least Count.
  const int max_distance = select_min(ranges.a_end - ranges.a_begin, ranges.b_end - ranges.b_begin);
  const int coarse_step_count = 32 - __clz(select_max(max_distance - 1, 0) / Count);
#pragma unroll 1
  for (int step = (Count * kKeyBytes << coarse_step_count) >> 1; step >= Count * kKeyBytes; step >>= 1) try_step(step);
  constexpr int kFirstFineStep = cuda::std::bit_floor(unsigned{Count});
#pragma unroll
  for (int step = kFirstFineStep; step > 0; step /= 2) try_step(step * kKeyBytes);
  return {static_cast<int>(static_cast<unsigned>(a_offset) / kKeyBytes), ranges.a_end,
          static_cast<int>(static_cast<unsigned>(b_offset) / kKeyBytes), ranges.b_end};
}

// Whether the compared part of a Key is one 32-bit word.
template <class Key>
inline constexpr bool kComparesOneWord = sizeof(Key) == sizeof(int);

// Returns the first Count outputs of the merge of `ranges` of `keys`, computed sequentially by the calling thread.
// Outputs past the end of the merge are unspecified, and `less` is not called for them.
template <int Count, class Key, class Compare>
__device__ Pack<Key, Count> merge_serially(const Key* keys, MergeRanges ranges, const Compare& less) {
  constexpr int kKeyBytes = sizeof(Key);
  const ByteAddressedKeys<Key> array{keys};
  int a_offset = ranges.a_begin * kKeyBytes;
  int b_offset = ranges.b_begin * kKeyBytes;
  const int a_limit = ranges.a_end * kKeyBytes;
  const int b_limit = ranges.b_end * kKeyBytes;
  Key a_key = array.load_key(a_offset);
  Key b_key = array.load_key(b_offset);
  Pack<Key, Count> merged;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    // The first form is the shortest if the comparison is one instruction, but otherwise compiles to a branch. The
    // second has a single condition, so that a short comparator is predicated.
    bool is_from_b;
    if constexpr (kComparesOneWord<Key>) {
      is_from_b = b_offset < b_limit && (a_offset >= a_limit || detail::invoke_on_device(less, b_key, a_key));
    } else {
      const bool has_both = (a_offset < a_limit) & (b_offset < b_limit);
      is_from_b = (a_offset >= a_limit) | (has_both && detail::invoke_on_device(less, b_key, a_key));
    }
    merged[i] = is_from_b ? b_key : a_key;
    if (i + 1 == Count) continue;
    const Key next_key = array.load_key((is_from_b ? b_offset : a_offset) + kKeyBytes);
    // Adds kKeyBytes to one of the offsets. For the C++ version, nvcc emits selections, whose pipeline is saturated.
    asm("{ .reg .pred b; setp.ne.s32 b, %2, 0; @!b add.s32 %0, %0, %3; @b add.s32 %1, %1, %3; }"
        : "+r"(a_offset), "+r"(b_offset)
        : "r"(is_from_b ? 1 : 0), "n"(kKeyBytes));
    a_key = is_from_b ? a_key : next_key;
    b_key = is_from_b ? next_key : b_key;
  }
  return merged;
}

// Returns the Count outputs from index `diagonal` of the merge of `ranges` of `keys`, which is in shared memory. A
// block merges two ranges if thread t passes t * Count, which may exceed their total size. An odd Count avoids bank
// conflicts. The function contains no barrier.
//
// It may load, but does not compare, the Count elements that follow each range. They must be within the array.
template <int Count, class Key, class Compare>
__device__ Pack<Key, Count> merge_from_diagonal(const Key* keys, MergeRanges ranges, int diagonal,
                                                const Compare& less) {
  diagonal = select_min(diagonal, ranges.a_end - ranges.a_begin + ranges.b_end - ranges.b_begin);
  return merge_serially<Count>(keys, skip_to_diagonal<Count>(keys, ranges, diagonal, less), less);
}

}  // namespace prim::detail
