// Vectorized prefix sums. Like vectors.h, it is included once for each instruction set.
#include <cstddef>
#include <cstdint>

#include "labs/common/simd/chained_scan.h"
#include "labs/common/simd/reduce.h"
#include "labs/common/simd/vectors.h"

#if defined(PRIMLAB_SIMD_SCAN_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIMLAB_SIMD_SCAN_H
#undef PRIMLAB_SIMD_SCAN_H
#else
#define PRIMLAB_SIMD_SCAN_H
#endif

HWY_BEFORE_NAMESPACE();
namespace problems::HWY_NAMESPACE {

enum class ScanKind : std::uint8_t { kInclusive, kExclusive };

// Returns the inclusive prefix sums of the lanes of `values`: a Hillis-Steele scan within one register.
template <std::size_t Offset = 1, class D>
HWY_INLINE hn::Vec<D> scan_lanes(D d, hn::Vec<D> values) {
  if constexpr (Offset < HWY_MAX_LANES_D(D)) {
    return scan_lanes<2 * Offset>(d, hn::Add(values, hn::SlideUpLanes(d, values, Offset)));
  } else {
    return values;
  }
}

// Writes out[begin] to out[end - 1] of a prefix sum. `prefix` includes all terms before index `begin`.
template <ScanKind Kind, class T, class LoadTerms>
HWY_NOINLINE void scan_range(T* out, std::size_t begin, std::size_t end, bench::Accumulator<T> prefix, StoreMode mode,
                             LoadTerms load_terms) {
  const hn::CappedTag<T, 16> d;  // Shifting more lanes, which only 8-bit and 16-bit types have, is slow.
  store_vectors(d, out, begin, end, mode, [&](std::size_t i, std::size_t count) {
    const auto sums = scan_lanes(d, load_terms(d, i, count));
    const auto prefixes = hn::Set(d, static_cast<T>(prefix));
    prefix += hn::ExtractLane(sums, hn::Lanes(d) - 1);
    return hn::Add(prefixes, Kind == ScanKind::kInclusive ? sums : hn::Slide1Up(d, sums));
  });
}

// Writes the `n` prefix sums of a sequence of terms, starting from `init`, to `out`. `load_terms(d, i, count)` returns
// a vector of the tag `d` with the `count` terms from index `i`, and 0 in the other lanes. It may read out[i].
template <ScanKind Kind, class T, class LoadTerms>
void scan_vectors(T* out, std::size_t n, T init, StoreMode mode, LoadTerms load_terms) {
  if (choose_thread_count(n * sizeof(T)) == 1) return scan_range<Kind>(out, 0, n, init, mode, load_terms);
  const hn::ScalableTag<bench::Accumulator<T>> d;
  scan_tiles<T>(n, bench::Accumulator<T>{init}, [=](std::size_t begin, std::size_t end, auto exchange_aggregate) {
    const auto aggregate =
        sum_vectors(d, begin, end, [=](std::size_t i, std::size_t count) { return load_terms(d, i, count); });
    scan_range<Kind>(out, begin, end, exchange_aggregate(aggregate), mode, load_terms);
  });
}

// Writes the prefix sums of the `n` elements of `in`, starting from `init`, to `out`, which may equal `in`.
template <ScanKind Kind, class T>
void scan_array(const T* in, T* out, std::size_t n, T init) {
  const StoreMode mode = in == out ? StoreMode::kCached : choose_store_mode(n * sizeof(T));
  scan_vectors<Kind>(out, n, init, mode,
                     [=](auto d, std::size_t i, std::size_t count) { return load_vector(d, in + i, count); });
}

}  // namespace problems::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
