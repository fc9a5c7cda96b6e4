// The header that each cpu-simd.cc includes: Highway with run-time dispatch, and loops over arrays of any length and
// alignment. It has no `#pragma once`, because Highway includes the source file again for each instruction set.
#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "labs/common/simd/dispatch.h"
#include "labs/common/simd/threads.h"

#ifndef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE __BASE_FILE__
#endif
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#undef PRIMLAB_FOR_STATIC_TARGET
#if HWY_ONCE
#define PRIMLAB_FOR_STATIC_TARGET(...) __VA_ARGS__
#else
#define PRIMLAB_FOR_STATIC_TARGET(...) static_assert(true)
#endif

// Highway's include guard, which admits the code once for each target.
#if defined(PRIMLAB_SIMD_VECTORS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIMLAB_SIMD_VECTORS_H
#undef PRIMLAB_SIMD_VECTORS_H
#else
#define PRIMLAB_SIMD_VECTORS_H
#endif

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Returns the `count` elements at `source`, converted to the lane type of `d`, which may be wider than T. The other
// lanes are 0. Prefetches a later part of the array, because the hardware's prefetcher stops at each 4 KiB boundary.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_vector(D d, const T* source, std::size_t count) {
  constexpr std::size_t kPrefetchDistanceBytes = 2048;
  constexpr std::size_t kPrefetchDistance = kPrefetchDistanceBytes / sizeof(T);
  hwy::Prefetch(source + kPrefetchDistance);
  const hn::Rebind<T, D> source_tag;
  const auto values = count == hn::Lanes(d) ? hn::LoadU(source_tag, source) : hn::LoadN(source_tag, source, count);
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    return values;
  } else {
    return hn::PromoteTo(d, values);
  }
}

// A cached store first reads its cache line from memory. A non-temporal store does not, but leaves nothing in the
// cache.
enum class StoreMode : std::uint8_t { kCached, kNonTemporal };

// Returns the faster mode for an output array of `bytes` that the loop does not read.
inline StoreMode choose_store_mode(std::size_t bytes) {
  constexpr std::size_t kMinNonTemporalBytes = std::size_t{16} << 20;
  return bytes >= kMinNonTemporalBytes ? StoreMode::kNonTemporal : StoreMode::kCached;
}

// Writes out[begin] to out[end - 1], in order. `compute(i, count)` returns a vector whose first `count` lanes are the
// elements from index `i`. `count` is less than the number of lanes only before the first aligned address and at the
// end.
template <class D, class Compute>
HWY_INLINE HWY_FLATTEN void store_vectors(D d, hn::TFromD<D>* out, std::size_t begin, std::size_t end, StoreMode mode,
                                          Compute compute) {
  const std::size_t lane_count = hn::Lanes(d);
  for (std::size_t i = begin; i < end;) {
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(out + i) / sizeof(*out) % lane_count;
    if (const std::size_t count = std::min(lane_count - misalignment, end - i); count < lane_count) {
      hn::StoreN(compute(i, count), d, out + i, count);
      i += count;
    }
    for (; i + lane_count <= end; i += lane_count) {
      const auto values = compute(i, lane_count);
      mode == StoreMode::kNonTemporal ? hn::Stream(values, d, out + i) : hn::Store(values, d, out + i);
    }
  }
  if (mode == StoreMode::kNonTemporal) hwy::FlushStream();
}

// Writes the `n` elements of `out`, which the loop does not read, on all threads. `compute` is as for store_vectors().
template <class D, class Compute>
void transform_vectors(D d, hn::TFromD<D>* out, std::size_t n, Compute compute) {
  const StoreMode mode = choose_store_mode(n * sizeof(*out));
  for_each_thread_range(n, sizeof(*out),
                        [&](std::size_t begin, std::size_t end) { store_vectors(d, out, begin, end, mode, compute); });
}

}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
