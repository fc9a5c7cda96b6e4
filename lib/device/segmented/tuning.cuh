// The tuning policies of the segmented and keyed primitives, measured on an H100 and an H200. They affect only
// performance and floating-point rounding.
#pragma once

#include <cstddef>

#include "lib/block/segmented_tile.cuh"
#include "lib/core/arithmetic.cuh"
#include "lib/core/pack.cuh"
#include "lib/core/views.cuh"
#include "lib/core/words.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

inline constexpr int kSegmentedBlockThreads = 256;

// The number of items of T in one access to a tile in shared memory.
template <class T>
inline constexpr int kSegmentedPackWidth = select_min(kPackWidth<T>, 4);

// A lower bound on the tile size for values of T, for any input view.
template <class T>
inline constexpr std::size_t kMinSegmentedTileItems = std::size_t{kSegmentedBlockThreads} * kSegmentedPackWidth<T>;

// Returns the tile policy for at most `max_items` values of T per thread, whose loads have `access_width`. A thread
// scans an odd number of packs, so that its accesses to shared memory have no bank conflicts.
template <class T>
constexpr TilePolicy make_segmented_policy(std::size_t max_items, int access_width, int blocks_per_sm) {
  constexpr int kWidth = kSegmentedPackWidth<T>;
  const int pack_count = select_max(static_cast<int>(select_min(max_items, kMaxBlockedItems)) / kWidth - 1, 0) | 1;
  const int vector_width = select_min(access_width, kWidth);
  return {.block_threads = kSegmentedBlockThreads,
          .rows_per_thread = pack_count * kWidth / vector_width,
          .vector_width = vector_width,
          .min_blocks_per_sm = sizeof(T) <= 16 ? blocks_per_sm : 2};
}

// Returns the number of elements of `V` that `byte_count` bytes of memory hold.
template <View V>
constexpr std::size_t count_elements(std::size_t byte_count) {
  return byte_count / select_max(V::kStoredBytes, std::size_t{1});
}

// A thread of a segmented reduction holds its values and its offsets in registers together.
template <class T, View In>
using SegmentedReduceShape =
    TileShape<make_segmented_policy<T>(select_min(112 / sizeof(T), count_elements<In>(240)), In::kAccessWidth, 4)>;

// A thread of a keyed primitive loads its keys before its values. Large tiles amortize the latency of look-back.
template <class T, int BlocksPerSm, View... Views>
using KeyedShape = TileShape<make_segmented_policy<T>(select_min(144 / sizeof(T), count_elements<Views>(160)...),
                                                      select_min(Views::kAccessWidth...), BlocksPerSm)>;
template <View Keys>
using RunLengthShape = KeyedShape<char, 4, Keys>;
template <class T, View Keys, View Values>
using ReduceByKeyShape = KeyedShape<T, 4, Keys, Values>;
template <class T, View Keys, View Values, View Out>
using ScanByKeyShape = KeyedShape<T, sizeof(T) <= 4 ? 5 : 4, Keys, Values, Out>;

// The number of offsets that a thread has in flight.
inline constexpr int kOffsetsPerThread = 8;
// The number of segments that one block takes over from a tile with very many empty segments.
inline constexpr std::size_t kSegmentsPerGroup = 8192;
inline constexpr int kCarryBlockThreads = 512;

// A tile of a keyed reduction stages its runs if they are long on average, and few enough for 8 lanes to write quickly.
inline constexpr int kMinStagedRunLength = 64;
template <class Shape>
inline constexpr unsigned kStagingCapacity = select_min(Shape::kTileItems / kMinStagedRunLength, 64);
inline constexpr int kStagedKeysInFlight = 4;
template <class Key>
inline constexpr int kMaxKeysInRegisters = select_max(28 / kWordCount<Key>, 1);

}  // namespace prim::detail
