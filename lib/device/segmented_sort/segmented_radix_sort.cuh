// An LSD radix sort of a list of long segments. It supports every type and size, and its running time does not depend
// on the keys.
//
// The list is often empty, so one kernel of persistent blocks runs all stages: the histograms, and then one pass per
// digit. Blocks take tickets for the tiles in order. A block therefore waits only for blocks that are already running,
// and the grid need not be resident all at once.
#pragma once

#include <cstddef>

#include "lib/core/device_properties.h"
#include "lib/device/segmented_sort/segment_list.cuh"
#include "lib/device/sort/radix_pass.cuh"

namespace prim::detail {

// An even number of passes ends in the caller's buffers. The second digit of a 1-byte key is 0, so its pass is a copy.
template <class Bits>
inline constexpr int kSegmentedPassCount = round_up(kDigitsPerKey<Bits>, 2);

// All counters must be zeroed before the first segment is appended.
struct RadixCounters {
  unsigned long long packed_list_counts;
  unsigned next_ticket;
  unsigned finished_tickets;
};

// The input and the state of the radix sort. All pointers are device pointers.
template <class Bits>
struct RadixQueue {
  static constexpr int kCountersPerSegment = kSegmentedPassCount<Bits> * kRadix;

  LongSegmentList list;
  RadixCounters* counters;
  HistogramCounter* histograms;
  StatusWord* status_words;  // kRadix words per tile.

  [[nodiscard]] __device__ HistogramCounter* get_histogram(unsigned segment_index) const {
    return histograms + std::size_t{segment_index} * kCountersPerSegment;
  }

  // Appends the segment of `size` items from `offset`, and zeroes its histogram. Any thread may call it.
  __device__ void append_segment(std::size_t offset, std::size_t size) const {
    constexpr int kVectorWidth = kPackWidth<HistogramCounter>;
    HistogramCounter* const histogram = get_histogram(list.append_segment(offset, size));
#pragma unroll 4
    for (int i = 0; i < kCountersPerSegment; i += kVectorWidth) {
      store_pack<CacheHint::kDefault>(histogram + i, Pack<HistogramCounter, kVectorWidth>{});
    }
  }
};

// A block's current tile and stage. The object must be in shared memory.
class TileTicket {
 public:
  // Must precede the first call of acquire_next, in all threads.
  __device__ void initialize() {
    if (get_thread_index() == 0) *this = {};
  }

  // Takes the next ticket for the `tile_count` tiles of `list`, and waits until all tiles of the earlier stages are
  // finished. Returns false if all `stage_count` stages have been assigned. All threads must call it. It begins and
  // ends with a barrier.
  __device__ bool acquire_next(const LongSegmentList& list, RadixCounters& counters, unsigned tile_count,
                               unsigned stage_count) {
    __syncthreads();
    if (get_warp_index() == 0) {
      const unsigned ticket = shuffle_from_lane(get_lane_index() == 0 ? atomicAdd(&counters.next_ticket, 1U) : 0, 0);
      const unsigned list_tile = ticket % tile_count;
      const bool is_new_segment = std::size_t{list_tile - segment_.first_tile} * list.tile_size >= segment_.size;
      const unsigned segment_index = is_new_segment ? list.find_segment(list_tile) : segment_index_;
      __syncwarp();
      if (get_lane_index() == 0) {
        if (is_new_segment) segment_ = list.segments[segment_index];
        segment_index_ = segment_index;
        tile_index_ = list_tile - segment_.first_tile;
        if (ticket / tile_count != stage_) advance_stage(counters, ticket / tile_count, tile_count, stage_count);
        ++unpublished_count_;
      }
    }
    __syncthreads();
    return stage_ < stage_count;
  }

  [[nodiscard]] __device__ unsigned stage() const { return stage_; }
  [[nodiscard]] __device__ const LongSegment& segment() const { return segment_; }
  [[nodiscard]] __device__ unsigned segment_index() const { return segment_index_; }
  [[nodiscard]] __device__ unsigned tile_index() const { return tile_index_; }  // The index within segment().

 private:
  // Publishes this block's finished tickets, and waits for those of the other blocks before `stage`.
  __device__ void advance_stage(RadixCounters& counters, unsigned stage, unsigned tile_count, unsigned stage_count) {
    __threadfence();
    atomicAdd(&counters.finished_tickets, unpublished_count_);
    unpublished_count_ = 0;
    stage_ = stage;
    const volatile unsigned& finished_tickets = counters.finished_tickets;
    while (stage < stage_count && finished_tickets < stage * tile_count) continue;
    __threadfence();
  }

  LongSegment segment_;
  unsigned segment_index_;
  unsigned tile_index_;
  unsigned stage_;
  unsigned unpublished_count_;  // This block's tickets in the current stage, which finished_tickets lacks.
};

template <class Shape, class Bits, class Value>
union SegmentedRadixStorage {
  BlockDigitHistogram<Shape::kBlockThreads, kSegmentedPassCount<Bits>> histogram;
  RadixPassStorage<Shape, Bits, Value> pass;
};

// Sorts each segment of `queue` in place in `buffers`, and overwrites the same range of `alternate_buffers`.
template <class Shape, class Bits, class Value>
__global__ void __launch_bounds__(Shape::kBlockThreads,
                                  clamp_blocks_per_sm(Shape::kBlockThreads, Shape::kMinBlocksPerSm))
    segmented_radix_sort_kernel(SortBuffers<Bits, Value> buffers, SortBuffers<Bits, Value> alternate_buffers,
                                KeyOrder<Bits> order, RadixQueue<Bits> queue) {
  __shared__ TileTicket ticket;
  auto& storage = *get_dynamic_shared_memory<SegmentedRadixStorage<Shape, Bits, Value>>();
  wait_for_prerequisite_grid();
  const unsigned tile_count = queue.list.get_tile_count();
  if (blockIdx.x >= tile_count) return;
  ticket.initialize();
  while (ticket.acquire_next(queue.list, *queue.counters, tile_count, 1 + kSegmentedPassCount<Bits>)) {
    const LongSegment& segment = ticket.segment();
    StatusWord* const status_words = queue.status_words + std::size_t{segment.first_tile} * kRadix;
    if (ticket.stage() == 0) {
      if (get_thread_index() < kRadix) status_words[std::size_t{ticket.tile_index()} * kRadix + threadIdx.x] = 0;
      storage.histogram.clear();
      storage.histogram.count_tile(Extent{segment.size, false}.get_tile<Shape>(ticket.tile_index()),
                                   PointerView<const Bits>{buffers.keys + segment.offset}, order);
      storage.histogram.add_to(queue.get_histogram(ticket.segment_index()));
    } else {
      const int digit_index = static_cast<int>(ticket.stage()) - 1;
      const bool is_even_pass = digit_index % 2 == 0;
      scatter_tile_by_digit(storage.pass, (is_even_pass ? buffers : alternate_buffers).add_offset(segment.offset),
                            (is_even_pass ? alternate_buffers : buffers).add_offset(segment.offset), segment.size,
                            DigitExtractor<Bits>{digit_index, order},
                            queue.get_histogram(ticket.segment_index()) + std::ptrdiff_t{digit_index} * kRadix,
                            DigitLookBack(status_words, digit_index, ticket.tile_index()));
    }
  }
}

// The scratch layout and the kernel launch of the radix sort.
template <class Shape, class Bits, class Value>
class SegmentedRadixSort {
 public:
  // Reserves memory in `layout` for up to `max_segments` segments with `n` items in total.
  SegmentedRadixSort(ScratchLayout& layout, std::size_t n, std::size_t max_segments)
      : max_tiles_(n / Shape::kTileItems + max_segments),
        segments_offset_(layout.add_array<LongSegment>(max_segments)),
        histograms_offset_(layout.add_array<HistogramCounter>(max_segments * RadixQueue<Bits>::kCountersPerSegment)),
        status_offset_(layout.add_array<std::byte>(DigitLookBack::get_scratch_bytes(max_tiles_))) {}

  [[nodiscard]] RadixQueue<Bits> get_queue(const Scratch& scratch, RadixCounters* counters) const {
    return {{scratch.get_pointer<LongSegment>(segments_offset_), &counters->packed_list_counts, Shape::kTileItems},
            counters,
            scratch.get_pointer<HistogramCounter>(histograms_offset_),
            scratch.get_pointer<StatusWord>(status_offset_)};
  }

  void enqueue_sort(SortBuffers<Bits, Value> buffers, SortBuffers<Bits, Value> alternate_buffers,
                    const KeyOrder<Bits>& order, const RadixQueue<Bits>& queue, const DeviceProperties& device,
                    cudaStream_t stream) const {
    launch_kernel(segmented_radix_sort_kernel<Shape, Bits, Value>,
                  {select_min(max_tiles_, device.sm_count * Shape::kMinBlocksPerSm), Shape::kBlockThreads, stream,
                   LaunchMode::kProgrammaticDependent, sizeof(SegmentedRadixStorage<Shape, Bits, Value>)},
                  buffers, alternate_buffers, order, queue);
  }

 private:
  std::size_t max_tiles_;
  std::size_t segments_offset_, histograms_offset_, status_offset_;
};

}  // namespace prim::detail
