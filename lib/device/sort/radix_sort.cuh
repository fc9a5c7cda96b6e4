// A least-significant-digit (LSD) radix sort. One pass computes the histograms of all digits. Then one pass per digit
// moves the data between the caller's buffers and the alternate buffers.
#pragma once

#include <cstddef>
#include <utility>

#include "lib/core/launch.cuh"
#include "lib/core/scratch.cuh"
#include "lib/device/sort/digit_histogram.cuh"
#include "lib/device/sort/radix_pass.cuh"
#include "lib/device/sort/tuning.cuh"
#include "lib/device/transform.cuh"

namespace prim::detail {

template <class Bits, class Value>
class RadixSort {
  using Shape = RadixPassShape<Bits, Value>;

 public:
  static constexpr std::size_t kSharedBytes = sizeof(RadixPassStorage<Shape, Bits, Value>);
  static_assert(kSharedBytes < 64 << 10);

  explicit RadixSort(std::size_t n)
      : key_count_(n),
        histogram_offset_(layout_.add_array<HistogramCounter>(kDigitsPerKey<Bits> * kRadix)),
        status_offset_(layout_.add_array<std::byte>(DigitLookBack::get_scratch_bytes(Shape::get_tile_count(n)))),
        zeroed_bytes_(layout_.total_bytes),
        alternate_layout_(layout_, n) {}

  [[nodiscard]] std::size_t scratch_bytes() const { return layout_.total_bytes; }

  // Enqueues an in-place sort of `buffers` on the stream of `scratch`, which must hold scratch_bytes() bytes.
  void enqueue_sort(SortBuffers<Bits, Value> buffers, const KeyOrder<Bits>& order, const Scratch& scratch) const {
    scratch.enqueue_zero_fill(zeroed_bytes_);
    auto* const histogram = scratch.get_pointer<HistogramCounter>(histogram_offset_);
    enqueue_digit_histogram<Bits>(buffers.keys, key_count_, order, histogram, scratch.stream());

    SortBuffers<Bits, Value> input = buffers;
    SortBuffers<Bits, Value> output = alternate_layout_.get_buffers(scratch);
    for (int digit_index = 0; digit_index < kDigitsPerKey<Bits>; ++digit_index) {
      launch_kernel(radix_pass_kernel<Shape, Bits, Value>,
                    {Shape::get_tile_count(key_count_), Shape::kBlockThreads, scratch.stream(),
                     LaunchMode::kProgrammaticDependent, kSharedBytes},
                    input, output, key_count_, DigitExtractor<Bits>{digit_index, order},
                    histogram + std::ptrdiff_t{digit_index} * kRadix, scratch.get_pointer<StatusWord>(status_offset_));
      std::swap(input, output);
    }

    if constexpr (kDigitsPerKey<Bits> % 2 == 1) {
      prim::copy(input.keys, buffers.keys, key_count_, scratch.stream());
      if constexpr (kHasValues<Value>) prim::copy(input.values, buffers.values, key_count_, scratch.stream());
    }
  }

 private:
  std::size_t key_count_;
  ScratchLayout layout_;
  std::size_t histogram_offset_, status_offset_, zeroed_bytes_;
  AlternateBufferLayout<Bits, Value> alternate_layout_;
};

}  // namespace prim::detail
