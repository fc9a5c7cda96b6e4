// One stable pass of a radix sort, which reads and writes each item once (Onesweep: Adinets and Merrill, 2022). Each
// block sorts its tile by the digit in shared memory, so that it stores the keys of each digit value as one contiguous
// run. Decoupled look-back provides each run's output offset.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/block/digit_look_back.cuh"
#include "lib/block/radix_rank.cuh"
#include "lib/block/reduce_scan.cuh"
#include "lib/core/half_words.cuh"
#include "lib/core/launch.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/core/views.cuh"
#include "lib/device/sort/buffers.cuh"
#include "lib/device/sort/digit_histogram.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

template <class Shape, class Bits, class Value>
struct RadixPassStorage {
  BlockRadixRank<Shape, kRadixBits> radix_rank;
  // A key's output index is digit_offsets[digit] + its rank in the tile.
  std::size_t digit_offsets[kRadix];
  // The values reuse the keys' shared memory, which allows larger tiles and therefore longer runs.
  union {
    SharedArray<Bits, Shape::kTileItems> keys;
    SharedArray<Value, kHasValues<Value> ? Shape::kTileItems : 1> values;
  };
};

// Returns to thread d < kRadix the output index of this block's first key with digit d, and publishes the block's
// inclusive prefix. In thread d, `digit_count` is the number of such keys in the tile, and histogram[d] is their number
// in the whole input. All threads must call it. It contains barriers for tile 0 only.
template <class Shape>
__device__ std::uint64_t compute_run_offset(unsigned digit_count, const HistogramCounter* histogram,
                                            const DigitLookBack& look_back) {
  const int digit = get_thread_index();
  std::uint64_t run_offset = 0;
  if (look_back.tile_index() == 0) {
    run_offset = block_exclusive_sum<Shape::kWarpCount>(digit < kRadix ? histogram[digit] : 0).exclusive_prefix.value;
  } else if (digit < kRadix) {
    run_offset = look_back.compute_exclusive_prefix(digit);
  }
  if (digit < kRadix) look_back.publish_inclusive_prefix(digit, run_offset + digit_count);
  return run_offset;
}

// Calls body(row, rank) for each rank below `valid_items` that the calling thread has in a striped arrangement.
template <class Shape, class Body>
__device__ void for_each_striped_rank(int valid_items, Body body) {
#pragma unroll
  for (int row = 0; row < Shape::kRowsPerThread; ++row) {
    const int rank = row * Shape::kBlockThreads + get_thread_index();
    if (valid_items < Shape::kTileItems && rank >= valid_items) break;
    body(row, static_cast<unsigned>(rank));
  }
}

// Moves tile look_back.tile_index() of the `n` items of `input` to `output`. Once all tiles have been moved, `output`
// is stably sorted by extract_digit(key). `histogram` holds the kRadix counts of that digit. All threads must call it.
// A barrier is required before `storage` is reused.
template <class Shape, class Bits, class Value>
__device__ void scatter_tile_by_digit(RadixPassStorage<Shape, Bits, Value>& storage, SortBuffers<Bits, Value> input,
                                      SortBuffers<Bits, Value> output, std::size_t n,
                                      DigitExtractor<Bits> extract_digit, const HistogramCounter* histogram,
                                      const DigitLookBack& look_back) {
  const bool owns_digit = get_thread_index() < kRadix;
  visit_tile<Shape>(look_back.tile_index(), {.size = n, .is_aligned = true}, [&](const auto& tile) {
    const auto keys = tile.template load<Bits>(PointerView{input.keys});
    [[maybe_unused]] typename Shape::template ThreadItems<Value> values;
    if constexpr (kHasValues<Value>) values = tile.template load<Value>(PointerView{input.values});

    // If all `n` keys have the same digit, the pass is a copy.
    if (histogram[extract_digit(input.keys[0])] == n) {
      tile.store(PointerView{output.keys}, keys);
      if constexpr (kHasValues<Value>) tile.store(PointerView{output.values}, values);
      return;
    }

    // The tile aggregates are published before the slower ranking step, which shortens the spin-wait of later blocks.
    const auto digit_counts = storage.radix_rank.count_digits([&](int row) { return tile.is_valid(row); },
                                                              [&](int row) { return extract_digit(keys[row][0]); });
    if (owns_digit && look_back.tile_index() > 0) look_back.publish_aggregate(get_thread_index(), digit_counts[0]);
    const unsigned first_rank = storage.radix_rank.scan_digit_counts(digit_counts)[0];

    // Adding an opaque zero to `digit_index` makes the compiler recompute the digits, which avoids register spills.
    extract_digit.digit_index += static_cast<int>(get_opaque_zero());
    HalfWords<Shape::kRowsPerThread> ranks;
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; ++row) {
      const int rank = storage.radix_rank.rank_key(extract_digit(keys[row][0]), tile.get_valid_lane_count(row));
      if (!tile.is_valid(row)) continue;
      storage.keys[rank] = keys[row][0];
      ranks.set_bits(row, static_cast<unsigned>(rank));
    }
    ranks.force_rematerialization();

    const std::uint64_t run_offset = compute_run_offset<Shape>(digit_counts[0], histogram, look_back);
    if (owns_digit) storage.digit_offsets[get_thread_index()] = run_offset - first_rank;
    __syncthreads();

    HalfWords<Shape::kRowsPerThread> digits;
    for_each_striped_rank<Shape>(tile.size(), [&](int row, unsigned rank) {
      const int digit = extract_digit(storage.keys[rank]);
      output.keys[storage.digit_offsets[digit] + rank] = storage.keys[rank];
      digits.set_bits(row, static_cast<unsigned>(digit));
    });
    if constexpr (kHasValues<Value>) {
      digits.force_rematerialization();
      __syncthreads();
      tile.for_each_item([&](int row, int /*item*/) { storage.values[ranks[row]] = values[row][0]; });
      __syncthreads();
      for_each_striped_rank<Shape>(tile.size(), [&](int row, unsigned rank) {
        output.values[storage.digit_offsets[digits[row]] + rank] = storage.values[rank];
      });
    }
  });
}

// Each block calls scatter_tile_by_digit for one tile. `status_words` is the memory of the DigitLookBack.
template <class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    radix_pass_kernel(SortBuffers<Bits, Value> input, SortBuffers<Bits, Value> output, std::size_t n,
                      DigitExtractor<Bits> extract_digit, const HistogramCounter* histogram, StatusWord* status_words) {
  wait_for_prerequisite_grid();
  scatter_tile_by_digit(*get_dynamic_shared_memory<RadixPassStorage<Shape, Bits, Value>>(), input, output, n,
                        extract_digit, histogram, DigitLookBack(status_words, extract_digit.digit_index, blockIdx.x));
}

}  // namespace prim::detail
