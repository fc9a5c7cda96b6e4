// The tuning policies of top_k, measured on an H100. They affect performance only, never results.
#pragma once

#include <bit>
#include <cstddef>

#include "lib/core/arithmetic.cuh"
#include "lib/warp/lanes.cuh"

namespace prim::detail {

// A thread loads and processes kSelectPackKeys consecutive keys at a time.
inline constexpr int kSelectPackKeys = 8;
inline constexpr int kSelectThreads = 1024;
inline constexpr int kSelectTileKeys = kSelectThreads * kSelectPackKeys;
inline constexpr int kSelectDigitBits = 11;

// Up to this number of tiles, one block is faster than a grid that has to synchronize.
inline constexpr std::size_t kMaxSingleBlockSelectTiles = 3;

inline constexpr int kChunkMinimaThreads = 256;
template <class Key>
inline constexpr int kChunkMinimaRows = sizeof(Key) <= 4 ? 4 : 2;

// A chunk is reduced by between one lane and one warp.
inline constexpr int kMinChunkBits = std::countr_zero(unsigned{kSelectPackKeys});
inline constexpr int kMaxChunkBits = std::countr_zero(unsigned{kSelectPackKeys * kWarpSize});

// Returns log2 of the chunk size for selecting `k` > 0 of `n` keys, or 0 if filtering by chunks is not profitable. The
// two selections process n / size and k * size keys, whose sum is minimal at a size of sqrt(n / k).
inline int compute_chunk_bits(std::size_t n, std::size_t k) {
  constexpr std::size_t kMinFilteredSize = 5'000'000;
  const int chunk_bits = static_cast<int>(std::bit_width(n / k)) / 2;
  return n < kMinFilteredSize || chunk_bits < kMinChunkBits ? 0 : select_min(chunk_bits, kMaxChunkBits);
}

}  // namespace prim::detail
