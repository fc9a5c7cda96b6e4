// The segmented sort's tuning policies, measured on an H100. They affect performance only, never results.
#pragma once

#include <cstddef>

#include "lib/device/sort/tuning.cuh"

namespace prim::detail {

// The policy for large inputs. It fits in the 64 KiB of shared memory that every supported GPU provides. The rows per
// thread of a ShortSegmentShape are twice an odd number, so that each lane loads its consecutive items from shared
// memory without bank conflicts.
template <class Bits, class Value>
struct LargeSegmentedSortPolicy {
  static constexpr bool kIsWideKey = sizeof(Bits) == 8;
  static constexpr int kRowsPerThread = kHasValues<Value> ? (kIsWideKey ? 14 : 18) : (kIsWideKey ? 18 : 26);
  using ShortSegmentShape = TileShape<TilePolicy{.block_threads = 256,
                                                 .rows_per_thread = kRowsPerThread,
                                                 .min_blocks_per_sm = kHasValues<Value> || kIsWideKey ? 3 : 4}>;
  using RadixShape = RadixPassShape<Bits, Value>;
  // For narrower keys the radix sort needs no more passes, and larger values do not fit in shared memory.
  static constexpr bool kHasPartitionPass = sizeof(Bits) >= 4 && sizeof(Value) <= kMaxStagedValueBytes;
};

// The time of a small sort is dominated by launch latency and instruction fetch, so this policy has few kernels and few
// rows per thread.
template <class Bits, class Value>
struct SmallSegmentedSortPolicy {
  using ShortSegmentShape = TileShape<TilePolicy{.block_threads = 1024, .rows_per_thread = 6}>;
  using RadixShape = TileShape<TilePolicy{
      .block_threads = 512, .rows_per_thread = sizeof(Value) <= 16 ? 4 : 1, .min_blocks_per_sm = 2}>;
  static constexpr bool kHasPartitionPass = false;
  // Without a partition pass, the large policy's radix sort is faster only once its larger tiles occupy all SMs.
  static constexpr std::size_t kMaxSize = LargeSegmentedSortPolicy<Bits, Value>::kHasPartitionPass ? 1 << 19 : 1 << 20;
};

// Returns the size of the windows for `n` items. The rest of a tile usually holds the part of a window's last segment
// that extends past the window. A small input has smaller windows, so that it occupies more SMs.
template <class Shape>
unsigned select_window_size(std::size_t n, std::size_t sm_count) {
  constexpr std::size_t kMinWindowSize = 512;
  constexpr std::size_t kMaxWindowSize = Shape::kTileItems - Shape::kTileItems / 12;
  return static_cast<unsigned>(select_min(select_max(2 * n / sm_count + 1, kMinWindowSize), kMaxWindowSize));
}

// If a window has more segments per item, which are then mostly empty, each item searches for its segment.
inline constexpr std::size_t kMaxSegmentsPerItem = 16;

inline constexpr int kWindowSearchBlockThreads = 256;

}  // namespace prim::detail
