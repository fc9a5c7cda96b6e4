// AVX2 vectors of consecutive lanes, and their transfer from and to registers.
#pragma once

#include <immintrin.h>

#include <bit>
#include <cstdint>
#include <type_traits>

#include "emulator/interpreter/instruction.h"

namespace emulator::arithmetic {

template <class T>
struct VectorTraits {
  using Type [[gnu::vector_size(32)]] = T;
};

template <class T>
using Vector = VectorTraits<T>::Type;

// The type of the elements of the vector V.
template <class V>
using Element = std::remove_cvref_t<decltype(V{}[0])>;

// Returns the bits of `vector` as a vector of T. The default is the operand type of the integer intrinsics.
template <class T = long long, class V>
[[gnu::always_inline]] inline Vector<T> cast_vector(V vector) {
  return reinterpret_cast<Vector<T>>(vector);
}

// The integer type of `Bytes` bytes, which is signed if T is.
template <class T, std::size_t Bytes>
using ResizedInteger =
    std::conditional_t<std::is_signed_v<T>, std::conditional_t<Bytes == 8, std::int64_t, std::int32_t>,
                       std::conditional_t<Bytes == 8, std::uint64_t, std::uint32_t>>;

// The type of `Bytes` bytes to which a T is extended.
template <class T, std::size_t Bytes>
using Extended = std::conditional_t<std::is_floating_point_v<T>, std::conditional_t<Bytes == 8, double, float>,
                                    ResizedInteger<T, Bytes>>;

// Extends the low bits of each 32-bit element of `words`, which hold a T.
template <class T, class V>
[[gnu::always_inline]] inline auto extend_words(V words) {
  constexpr int kUnusedBits = 32 - 8 * static_cast<int>(sizeof(T));
  const auto bits = cast_vector<std::uint32_t>(words);
  if constexpr (kUnusedBits == 0) {
    return cast_vector<T>(words);
  } else if constexpr (std::is_signed_v<T>) {
    return cast_vector<std::int32_t>(bits << kUnusedBits) >> kUnusedBits;
  } else {
    return bits & (~0U >> kUnusedBits);
  }
}

// Returns vector number `index` of the register `source`, whose values of type T are extended to `Bytes` bytes each.
template <class T, std::size_t Bytes>
[[gnu::always_inline]] inline Vector<Extended<T, Bytes>> read_vector(const void* source, unsigned index) {
  if constexpr (sizeof(T) == 8) {
    return cast_vector<T>(static_cast<const __m256i*>(source)[index]);
  } else if constexpr (Bytes == 4) {
    return extend_words<T>(static_cast<const __m256i*>(source)[index]);
  } else {
    const __m128i stored = static_cast<const __m128i*>(source)[index];
    const __m128i words = _mm256_castsi256_si128(cast_vector(extend_words<T>(_mm256_castsi128_si256(stored))));
    if constexpr (std::is_floating_point_v<T>) {
      return _mm256_cvtps_pd(_mm_castsi128_ps(words));
    } else {
      return cast_vector<Extended<T, 8>>(std::is_signed_v<T> ? _mm256_cvtepi32_epi64(words)
                                                             : _mm256_cvtepu32_epi64(words));
    }
  }
}

// Concatenates two vectors of 64-bit elements into one of 32-bit elements. An integer is truncated, and a double
// rounded.
template <class V>
[[gnu::always_inline]] inline auto narrow_vectors(V low, V high) {
  if constexpr (std::is_floating_point_v<Element<V>>) {
    return cast_vector<float>(_mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low)));
  } else {
    return __builtin_shufflevector(cast_vector<std::uint32_t>(low), cast_vector<std::uint32_t>(high), 0, 2, 4, 6, 8, 10,
                                   12, 14);
  }
}

// Returns the elements of `if_set` for the lanes in `lanes`, and those of `if_clear` for the others. Both are vector
// number `index` of a register with `Bytes` bytes for each lane.
template <std::size_t Bytes>
[[gnu::always_inline]] inline __m256i blend_lanes(LaneMask lanes, unsigned index, __m256i if_set, __m256i if_clear) {
  // The shift moves each lane's bit to the sign bit of its element.
  constexpr Vector<std::uint32_t> kShifts = Bytes == 4 ? Vector<std::uint32_t>{31, 30, 29, 28, 27, 26, 25, 24}
                                                       : Vector<std::uint32_t>{31, 31, 30, 30, 29, 29, 28, 28};
  const auto mask = (Vector<std::uint32_t>{} + lanes) << (kShifts - index * static_cast<unsigned>(32 / Bytes));
  return cast_vector(
      _mm256_blendv_ps(cast_vector<float>(if_clear), cast_vector<float>(if_set), cast_vector<float>(mask)));
}

// Writes `lanes` of the register `destination`, whose type is T. `compute(index)` returns vector number `index` of the
// result, with `Bytes` bytes for each lane. Every call of it precedes the first store.
template <class T, std::size_t Bytes, class Compute>
[[gnu::always_inline]] inline void write_vectors(void* destination, LaneMask lanes, Compute compute) {
  constexpr unsigned kStoredBytes = sizeof(T) == 8 ? 8 : 4;
  constexpr unsigned kVectorCount = std::size_t{kLanes} * kStoredBytes / sizeof(__m256i);
  const auto compute_stored = [&](unsigned index) {
    if constexpr (sizeof(T) == 8) {
      return cast_vector(compute(index));
    } else if constexpr (Bytes == 8) {
      return cast_vector(extend_words<T>(narrow_vectors(compute(2 * index), compute(2 * index + 1))));
    } else {
      return cast_vector(extend_words<T>(compute(index)));
    }
  };
  auto* stored = static_cast<__m256i*>(destination);
  if ((lanes & (lanes - 1)) == 0) [[unlikely]] {
    // A single lane, as in a kernel of one thread, needs only one vector.
    const unsigned index = static_cast<unsigned>(std::countr_zero(lanes)) / (kLanes / kVectorCount);
    stored[index] = blend_lanes<kStoredBytes>(lanes, index, compute_stored(index), stored[index]);
    return;
  }
  __m256i results[kVectorCount];
#pragma GCC unroll 8
  for (unsigned i = 0; i < kVectorCount; ++i) results[i] = compute_stored(i);
  if (lanes != kAllLanes) [[unlikely]] {
#pragma GCC unroll 8
    for (unsigned i = 0; i < kVectorCount; ++i) results[i] = blend_lanes<kStoredBytes>(lanes, i, results[i], stored[i]);
  }
#pragma GCC unroll 8
  for (unsigned i = 0; i < kVectorCount; ++i) stored[i] = results[i];
}

// Writes `lanes` of the predicate `destination`.
[[gnu::always_inline]] inline void write_predicate(LaneMask* destination, LaneMask lanes, LaneMask values) {
  *destination = (*destination & ~lanes) | (values & lanes);
}

// The shifts return the mathematical result for any unsigned `count`, as PTX's do.
template <class V, class Count>
[[gnu::always_inline]] inline V shift_left(V value, Count count) {
  return cast_vector<Element<V>>(sizeof(Element<V>) == 4 ? _mm256_sllv_epi32(cast_vector(value), cast_vector(count))
                                                         : _mm256_sllv_epi64(cast_vector(value), cast_vector(count)));
}

template <class V, class Count>
[[gnu::always_inline]] inline V shift_right(V value, Count count) {
  using T = Element<V>;
  if constexpr (sizeof(T) == 4) {
    return cast_vector<T>(std::is_signed_v<T> ? _mm256_srav_epi32(cast_vector(value), cast_vector(count))
                                              : _mm256_srlv_epi32(cast_vector(value), cast_vector(count)));
  } else {
    // AVX2 has no arithmetic shift of 64 bits.
    const V sign = cast_vector<T>(value < V{});
    return cast_vector<T>(_mm256_srlv_epi64(cast_vector(value ^ sign), cast_vector(count))) ^ sign;
  }
}

}  // namespace emulator::arithmetic
