// Device-wide sort. This file selects an algorithm from the sort/ directory, and docs/sort.md describes each of them.
#pragma once

#include <cstddef>
#include <type_traits>

#include "lib/core/device_properties.h"
#include "lib/core/execution.h"
#include "lib/core/radix_key.cuh"
#include "lib/core/scratch.cuh"
#include "lib/core/sequence.cuh"
#include "lib/device/sort/bucket_sort.cuh"
#include "lib/device/sort/counting_sort.cuh"
#include "lib/device/sort/merge_sort.cuh"
#include "lib/device/sort/radix_sort.cuh"
#include "lib/device/sort/tuning.cuh"

namespace prim {
namespace detail {

// Calls visit(algorithm, is_selected) for each algorithm that `device` can run, in ascending order of maximum size, up
// to the first that supports `n` keys. Only that one has is_selected set. The others are configured for their maximum
// size.
template <class Bits, class Value, class Visit>
void visit_sort_algorithms(std::size_t n, const DeviceProperties& device, Visit visit) {
  [[maybe_unused]] const auto try_algorithm = [&]<class Algorithm>(std::type_identity<Algorithm>) {
    if (!device.fits_shared_memory(Algorithm::kSharedBytes)) return false;
    visit(Algorithm(select_min(n, Algorithm::kMaxSize)), n <= Algorithm::kMaxSize);
    return n <= Algorithm::kMaxSize;
  };
  if constexpr (sizeof(Value) <= kMaxStagedValueBytes) {
    if (try_algorithm(std::type_identity<MergeSort<Bits, Value>>{})) return;
    // For keys of 1 or 2 bytes, a radix sort needs fewer passes than a bucket sort.
    if constexpr (sizeof(Bits) >= 4) {
      if (try_algorithm(std::type_identity<SmallBucketSort<Bits, Value>>{})) return;
      if (try_algorithm(std::type_identity<MediumBucketSort<Bits, Value>>{})) return;
      if (try_algorithm(std::type_identity<LargeBucketSort<Bits, Value>>{})) return;
    }
  }
  constexpr bool kUseCountingSort = sizeof(Bits) == 1 && !kHasValues<Value>;
  visit(std::conditional_t<kUseCountingSort, CountingSort, RadixSort<Bits, Value>>(n), true);
}

// Enqueues an in-place sort of `keys` and `values` with `algorithm`, which was constructed with their length.
template <class Algorithm, class Key, class Value>
void run_sort_algorithm(const Algorithm& algorithm, Key* keys, Value* values, Order order, const Execution& execution) {
  algorithm.enqueue_sort({reinterpret_cast<KeyBits<Key>*>(keys), values}, make_key_order<Key>(order, kHasValues<Value>),
                         Scratch(algorithm.scratch_bytes(), execution));
}

// Enqueues an in-place sort of `n` `keys` and `values` with the algorithm that is selected for `n` and `device`.
template <class Key, class Value>
void dispatch_sort(Key* keys, Value* values, std::size_t n, Order order, const Execution& execution,
                   const DeviceProperties& device = query_current_device()) {
  if (n < 2) return;
  visit_sort_algorithms<KeyBits<Key>, Value>(n, device, [&](const auto& algorithm, bool is_selected) {
    if (is_selected) run_sort_algorithm(algorithm, keys, values, order, execution);
  });
}

}  // namespace detail

// Returns a scratch size in bytes that is sufficient to sort up to `n` keys of type Key on the current device. For
// sort_pairs, pass the value type as Value.
template <class Key, class Value = detail::NoValue>
std::size_t sort_scratch_bytes(std::size_t n) {
  using namespace detail;
  std::size_t max_bytes = 0;
  if (n < 2) return max_bytes;
  visit_sort_algorithms<KeyBits<Key>, Value>(n, query_current_device(),
                                             [&](const auto& algorithm, bool /*is_selected*/) {
                                               max_bytes = select_max(max_bytes, algorithm.scratch_bytes());
                                             });
  return max_bytes;
}

// Sorts the first `n` elements of `keys` in place in `order`, asynchronously on the stream of `execution`. -0 compares
// less than +0, and every NaN compares greater than infinity.
template <Sequence Keys, detail::RadixKey Key = detail::ValueType<Keys>>
void sort_keys(Keys&& keys, std::size_t n, Order order = Order::kAscending, const Execution& execution = {}) {
  detail::dispatch_sort<Key, detail::NoValue>(detail::make_checked_view(keys, n).data, nullptr, n, order, execution);
}

// Sorts the first `n` elements of `keys` in place in `order`, asynchronously on the stream of `execution`, and applies
// the same permutation to `values`. The sort is stable. -0 and +0 compare equal, and so do all NaNs.
template <Sequence Keys, Sequence Values, detail::RadixKey Key = detail::ValueType<Keys>>
void sort_pairs(Keys&& keys, Values&& values, std::size_t n, Order order = Order::kAscending,
                const Execution& execution = {}) {
  detail::dispatch_sort(detail::make_checked_view(keys, n).data, detail::make_checked_view(values, n).data, n, order,
                        execution);
}

}  // namespace prim
