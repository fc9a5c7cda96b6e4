#pragma once

#include <cstddef>

#include "lib/core/launch.cuh"
#include "lib/core/radix_key.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/sort/tuning.cuh"
#include "lib/warp/tile.cuh"

namespace prim::detail {

using HistogramCounter = unsigned long long;  // The 64-bit integer type for which atomicAdd is overloaded.

// A privatized histogram of the first DigitCount digits of a block's keys. The object must be in shared memory, and all
// BlockThreads threads must call clear, count_tile for each tile, and add_to.
template <int BlockThreads, int DigitCount>
class BlockDigitHistogram {
 public:
  static constexpr int kCounterCount = DigitCount * kRadix;

  // Zeroes the counters. It ends with a barrier.
  __device__ void clear() {
    for (int bin = get_thread_index(); bin < kCounterCount; bin += BlockThreads) counters_[bin] = 0;
    __syncthreads();
  }

  // Counts the digits of `tile` of `keys`.
  template <class Tile, class Bits>
  __device__ void count_tile(const Tile& tile, PointerView<const Bits> keys, const KeyOrder<Bits>& order) {
    const auto items = tile.template load<Bits>(keys);
    tile.for_each_item([&](int row, int item) {
#pragma unroll
      for (int digit_index = 0; digit_index < DigitCount; ++digit_index) {
        atomicAdd(&counters_[digit_index * kRadix + DigitExtractor<Bits>{digit_index, order}(items[row][item])], 1U);
      }
    });
  }

  // Adds the counters to the kCounterCount elements of `histogram`. It begins with a barrier.
  __device__ void add_to(HistogramCounter* histogram) {
    __syncthreads();
    for (int bin = get_thread_index(); bin < kCounterCount; bin += BlockThreads) {
      if (counters_[bin] != 0) atomicAdd(&histogram[bin], HistogramCounter{counters_[bin]});
    }
  }

 private:
  unsigned counters_[kCounterCount];
};

template <class Shape, class Bits>
__global__ void __launch_bounds__(Shape::kBlockThreads)
    digit_histogram_kernel(PointerView<const Bits> keys, Extent extent, KeyOrder<Bits> order,
                           HistogramCounter* histogram) {
  __shared__ BlockDigitHistogram<Shape::kBlockThreads, kDigitsPerKey<Bits>> block_histogram;
  wait_for_prerequisite_grid();
  block_histogram.clear();
  for (std::size_t tile_index = blockIdx.x; tile_index < extent.get_tile_count<Shape>(); tile_index += gridDim.x) {
    visit_vectorized_or_scalar_tile<Shape>(tile_index, extent,
                                           [&](const auto& tile) { block_histogram.count_tile(tile, keys, order); });
  }
  block_histogram.add_to(histogram);
}

// Enqueues one pass over the `n` `keys` on `stream`. It adds to histogram[digit_index * kRadix + digit] the number of
// keys that have the value `digit` at `digit_index`.
template <class Bits>
void enqueue_digit_histogram(const Bits* keys, std::size_t n, KeyOrder<Bits> order, HistogramCounter* histogram,
                             cudaStream_t stream) {
  using Shape = HistogramShape<Bits, kPackWidth<Bits>>;
  launch_kernel(digit_histogram_kernel<Shape, Bits>,
                {select_min(Shape::get_tile_count(n), kMaxHistogramBlocks), Shape::kBlockThreads, stream,
                 LaunchMode::kProgrammaticDependent},
                make_view(keys), make_peeled_extent<Shape>(n, make_view(keys)), order, histogram);
}

}  // namespace prim::detail
