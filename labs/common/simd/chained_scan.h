// A chained scan over tiles that fit in a core's L2 cache. A thread reads its tile once to compute the tile aggregate,
// and again from the cache to write the output, so the array is read from memory only once.
#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>

#include "labs/common/simd/threads.h"

namespace problems {

// The number of elements of T in a tile.
template <class T>
inline constexpr std::size_t kCacheTileSize = (std::size_t{128} << 10) / sizeof(T);

// Blocks until `counter` equals `expected`. A long wait means that the thread that increments it has been preempted.
inline void wait_until_equal(const std::atomic<std::size_t>& counter, std::size_t expected) {
  constexpr std::size_t kSpinsPerYield = 1024;
  for (std::size_t spin_count = 1; counter.load(std::memory_order_acquire) != expected; ++spin_count) {
    spin_count % kSpinsPerYield == 0 ? std::this_thread::yield() : hwy::Pause();
  }
}

// Calls `process_tile(begin, end, exchange_aggregate)` for each tile of an array of `n` elements of T, in parallel. It
// must call `exchange_aggregate(tile_aggregate)` once, which returns `init` plus the aggregates of all preceding tiles.
// Returns `init` plus all aggregates.
template <class T, class Aggregate, class ProcessTile>
Aggregate scan_tiles(std::size_t n, Aggregate init, ProcessTile process_tile) {
  // Threads claim the tiles in order, so the predecessors that a thread waits for are already being processed.
  alignas(64) std::atomic<std::size_t> claimed_tile_count = 0;
  alignas(64) std::atomic<std::size_t> published_tile_count = 0;
  Aggregate prefix = init;
  for_each_thread_range(n, sizeof(T), [&](std::size_t /*begin*/, std::size_t /*end*/) {
    for (std::size_t tile = claimed_tile_count++; tile * kCacheTileSize<T> < n; tile = claimed_tile_count++) {
      const std::size_t begin = tile * kCacheTileSize<T>;
      process_tile(begin, std::min(begin + kCacheTileSize<T>, n), [&](Aggregate tile_aggregate) {
        wait_until_equal(published_tile_count, tile);
        const Aggregate exclusive_prefix = prefix;
        prefix = static_cast<Aggregate>(exclusive_prefix + tile_aggregate);
        published_tile_count.store(tile + 1, std::memory_order_release);
        return exclusive_prefix;
      });
    }
  });
  return prefix;
}

}  // namespace problems
