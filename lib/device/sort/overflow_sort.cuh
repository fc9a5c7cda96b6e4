// An unrepresentative sample can produce an overflow bucket: a bin with more keys than a block can sort in shared
// memory. One block sorts each such bucket with an LSD radix sort in global memory, which is slow but takes linear
// time. Overflow is rare, so the kernel usually finds an empty list.
#pragma once

#include "lib/block/radix_rank.cuh"
#include "lib/core/launch.cuh"
#include "lib/device/sort/level.cuh"
#include "lib/device/sort/tile_sort.cuh"

namespace prim::detail {

// Moves the items of `bucket` from `input` to the same index range of `output`, stably sorted by extract_digit(key).
// All threads must call it. It uses static shared memory and ends with a barrier.
template <class Shape, class Bits, class Value>
__device__ void sort_bucket_by_digit(const SortBuffers<Bits, Value>& input, const SortBuffers<Bits, Value>& output,
                                     const OverflowBucket& bucket, const DigitExtractor<Bits>& extract_digit) {
  __shared__ BlockRadixRank<Shape, kRadixBits> radix_rank;
  // Holds the histogram at first. Afterwards, a key's index in `output` is digit_offsets[digit] + its rank in the tile.
  __shared__ unsigned digit_offsets[Shape::kBlockThreads];
  const unsigned end_offset = bucket.offset + bucket.size;

  digit_offsets[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned tile_offset = bucket.offset; tile_offset < end_offset; tile_offset += Shape::kTileItems) {
    const auto tile = Extent{end_offset - tile_offset, false}.get_tile<Shape>(0);
    SortItems<Shape, Bits, NoValue> items;
    items.load_tile(tile, {input.keys + tile_offset, nullptr});
    tile.for_each_item([&](int row, int /*item*/) { atomicAdd(&digit_offsets[extract_digit(items.keys[row])], 1U); });
  }
  __syncthreads();
  unsigned next_output_offset =
      bucket.offset + block_exclusive_sum<Shape::kWarpCount>(digit_offsets[threadIdx.x]).exclusive_prefix.value;

  for (unsigned tile_offset = bucket.offset; tile_offset < end_offset; tile_offset += Shape::kTileItems) {
    const auto tile = Extent{end_offset - tile_offset, false}.get_tile<Shape>(0);
    SortItems<Shape, Bits, Value> items;
    items.load_tile(tile, input.add_offset(tile_offset));
    const auto digit_counts = radix_rank.count_digits([&](int row) { return tile.is_valid(row); },
                                                      [&](int row) { return extract_digit(items.keys[row]); });
    digit_offsets[threadIdx.x] = next_output_offset - radix_rank.scan_digit_counts(digit_counts)[0];
    next_output_offset += digit_counts[0];
    __syncthreads();
#pragma unroll
    for (int row = 0; row < Shape::kRowsPerThread; ++row) {
      const int digit = extract_digit(items.keys[row]);
      const unsigned output_index =
          digit_offsets[digit] + static_cast<unsigned>(radix_rank.rank_key(digit, tile.get_valid_lane_count(row)));
      if (!tile.is_valid(row)) continue;
      output.keys[output_index] = items.keys[row];
      if constexpr (kHasValues<Value>) output.values[output_index] = items.values[row];
    }
    __syncthreads();
  }
}

// Sorts each bucket of `overflow_list` in place in `buffers`, and overwrites the same range of `alternate_buffers`.
template <class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads)
    sort_overflow_buckets_kernel(SortBuffers<Bits, Value> buffers, SortBuffers<Bits, Value> alternate_buffers,
                                 KeyOrder<Bits> order, OverflowList overflow_list) {
  static_assert(kDigitsPerKey<Bits> % 2 == 0);
  wait_for_prerequisite_grid();
  for (unsigned index = blockIdx.x; index < *overflow_list.bucket_count; index += gridDim.x) {
#pragma unroll 1
    for (int digit_index = 0; digit_index < kDigitsPerKey<Bits>; ++digit_index) {
      const bool is_even_pass = digit_index % 2 == 0;
      sort_bucket_by_digit<Shape>(is_even_pass ? buffers : alternate_buffers,
                                  is_even_pass ? alternate_buffers : buffers, overflow_list.buckets[index],
                                  DigitExtractor<Bits>{digit_index, order});
    }
  }
}

}  // namespace prim::detail
