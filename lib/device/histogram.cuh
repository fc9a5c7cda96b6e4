// Device-wide histogram. It zeroes the counts, and then adds the samples on one of four paths:
//
//   bytes        each block counts the 256 values of 1-byte samples; no other path is compiled for them
//   privatized   each block counts in shared memory, if the bins fit in that of a few blocks
//   partitioned  the samples are first partitioned by windows of bins that fit in shared memory
//   direct       global atomics, for few samples, very many bins, or too little scratch
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>

#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/histogram/bytes.cuh"
#include "lib/device/histogram/direct.cuh"
#include "lib/device/histogram/even_bins.cuh"
#include "lib/device/histogram/partitioned.cuh"
#include "lib/device/histogram/plan.cuh"
#include "lib/device/histogram/privatized.cuh"
#include "lib/device/transform.cuh"

namespace prim {
namespace detail {

// The global counters for the output view `Counts`. atomicAdd updates an array of 4-byte or 8-byte integers in place.
// For any other output, the counters are in scratch memory, and are then copied.
template <View Counts>
struct CounterTraits {
  using Counter = unsigned long long;
  static constexpr bool kIsInPlace = false;
};

template <class Count>
  requires std::is_integral_v<Count>
struct CounterTraits<PointerView<Count>> {
  using Counter = std::conditional_t<sizeof(Count) <= sizeof(unsigned), unsigned, unsigned long long>;
  static constexpr bool kIsInPlace = sizeof(Count) == sizeof(Counter);
};

// The scratch layout of a histogram. The counters, which every path requires, are at offset 0.
template <View Counts>
struct HistogramLayout : ScratchLayout {
  HistogramLayout(std::size_t n, std::size_t bin_count, const HistogramPlan& plan) {
    if (!CounterTraits<Counts>::kIsInPlace) add_array<typename CounterTraits<Counts>::Counter>(bin_count);
    required_bytes = total_bytes;
    if (plan.path == HistogramPath::kPartitioned) batch.emplace(n, plan, *this);
  }

  std::size_t required_bytes;
  std::optional<PartitionedSamplesLayout<PartitionedHistogramShape<1>::kTileItems>> batch;
};

// Enqueues a histogram of `n` samples on the path of `plan`, or on the direct path if that path has too little scratch.
template <View In, View Counts>
void dispatch_histogram(In in, Counts counts, std::size_t n, std::size_t bin_count, const HistogramPlan& plan,
                        const Execution& execution) {
  using Counter = typename CounterTraits<Counts>::Counter;
  constexpr int kWidth = In::kAccessWidth;
  constexpr bool kIsByteView = ByteViewTraits<In>::kIsByteView;
  if (bin_count == 0) return;
  const HistogramLayout<Counts> layout(n, bin_count, plan);
  const auto batch_scratch =
      layout.batch && !kIsByteView ? try_allocate_scratch(layout.total_bytes, execution) : nullptr;
  const Scratch required_scratch(batch_scratch ? 0 : layout.required_bytes, execution);
  const Scratch& scratch = batch_scratch ? *batch_scratch : required_scratch;
  auto* counters = scratch.get_pointer<Counter>();
  if constexpr (CounterTraits<Counts>::kIsInPlace) counters = reinterpret_cast<Counter*>(counts.data);

  enqueue_zero_fill(counters, bin_count, execution.stream);
  if constexpr (kIsByteView) {
    if (n > 0) enqueue_byte_histogram(in, counters, n, bin_count, plan, execution.stream);
  } else if (layout.batch && batch_scratch) {
    enqueue_partitioned_histogram<PartitionedHistogramShape<kWidth>>(in, counters, n, bin_count, plan, *layout.batch,
                                                                     scratch);
  } else if (plan.path == HistogramPath::kPrivatized) {
    enqueue_privatized_histogram<PrivatizedHistogramShape<kWidth>>(in, counters, n, bin_count, plan, execution.stream);
  } else if (n > 0) {
    enqueue_direct_histogram<DirectHistogramShape<kWidth>>(in, counters, n, bin_count, execution.stream);
  }
  if constexpr (!CounterTraits<Counts>::kIsInPlace)
    launch_vectorized_copy(PointerView{counters}, counts, bin_count, execution.stream);
}

template <class In>
constexpr bool check_sample_type() {
  constexpr bool kIsInteger = std::is_integral_v<IndexType<ViewType<In>>>;
  static_assert(kIsInteger, "prim: a histogram's input must hold integer bin indices; transform it with even_bins");
  return kIsInteger;
}

}  // namespace detail

// Returns the scratch size in bytes for a histogram of `n` samples in `bin_count` bins on the current device. Count is
// the element type of the array `counts`, or the type of `counts` itself if it is a view.
template <class Count = unsigned>
std::size_t histogram_scratch_bytes(std::size_t n, std::size_t bin_count) {
  using namespace detail;
  using Counts = std::conditional_t<View<Count>, std::remove_cv_t<Count>, PointerView<Count>>;
  return HistogramLayout<Counts>(n, bin_count, {n, bin_count, query_current_device()}).total_bytes;
}

// Sets counts[b] to the number of the `n` integers of `in` that equal b, for b < `bin_count`, asynchronously on the
// stream of `execution`. Other integers are ignored. A count that does not fit in an element of `counts` wraps around.
template <Sequence In, Sequence Counts>
void histogram(In&& in, Counts&& counts, std::size_t n, std::size_t bin_count, const Execution& execution = {}) {
  using namespace detail;
  if constexpr (check_sample_type<In>() && check_types<unsigned long long*, Counts>()) {
    dispatch_histogram(make_checked_view(in, n), make_checked_view(counts, bin_count), n, bin_count,
                       {n, bin_count, query_current_device()}, execution);
  }
}

}  // namespace prim
