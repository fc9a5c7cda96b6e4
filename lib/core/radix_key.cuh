// Key twiddling. A sort encodes every key as ordered bits: an unsigned integer whose ascending order is the requested
// order of the keys. All key types of one width therefore share their kernels, in both sort directions.
//
// In the sort's templates, `Bits` is a KeyBits type and `EncodedKey` is an OrderedBits type.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "lib/core/arithmetic.cuh"

namespace prim {

enum class Order : std::uint8_t { kAscending, kDescending };

namespace detail {

inline constexpr int kRadixBits = 8;
inline constexpr int kRadix = 1 << kRadixBits;

template <class Key>
concept RadixKey = std::is_arithmetic_v<Key> && sizeof(Key) <= sizeof(std::uint64_t);

// The unsigned integer type of the same size as Key, which holds a key's bit pattern in memory.
template <class Key>
using KeyBits = std::conditional_t<sizeof(Key) <= 2, std::conditional_t<sizeof(Key) == 1, std::uint8_t, std::uint16_t>,
                                   std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>>;

// The type of an encoded key in registers and shared memory. Keys of 1 or 2 bytes are widened to 32 bits.
template <class Key>
using OrderedBits = std::conditional_t<sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;

template <class EncodedKey>
inline constexpr EncodedKey kMaxEncodedKey = std::numeric_limits<EncodedKey>::max();

// Device equivalent of std::bit_width: returns the number of bits needed to represent `value`.
template <class Unsigned>
__device__ int bit_width(Unsigned value) {
  if constexpr (sizeof(Unsigned) == 8) return 64 - __clzll(static_cast<long long>(value));
  return 32 - __clz(static_cast<int>(value));
}

// Returns whether `key` at input `index` precedes `other_key` at `other_index` in a stable sort. One wide comparison
// needs fewer instructions than two.
template <class EncodedKey>
__device__ bool precedes_in_stable_order(EncodedKey key, unsigned index, EncodedKey other_key, unsigned other_index) {
  using CompositeKey = std::conditional_t<sizeof(EncodedKey) == 4, std::uint64_t, __uint128_t>;
  return (CompositeKey{key} << 32 | index) < (CompositeKey{other_key} << 32 | other_index);
}

// The distinct encoded keys that a stable sort must treat as equal: all NaNs, and the two zeros. By default, no two
// distinct keys are equivalent.
template <class EncodedKey>
struct KeyEquivalence {
  // Keys outside [min_canonical, max_canonical] are NaNs, and are equivalent to the nearer bound.
  EncodedKey min_canonical = 0;
  EncodedKey max_canonical = kMaxEncodedKey<EncodedKey>;
  EncodedKey lower_zero = 0;
  EncodedKey upper_zero = 0;

  // Returns the representative of the equivalence class of `key`.
  [[nodiscard]] __device__ EncodedKey canonicalize_key(EncodedKey key) const {
    return key == lower_zero ? upper_zero : select_min(select_max(key, min_canonical), max_canonical);
  }

  // Returns whether [min_key, max_key] may contain distinct keys that are equivalent.
  [[nodiscard]] __device__ bool affects_range(EncodedKey min_key, EncodedKey max_key) const {
    return lower_zero != upper_zero &&
           (min_key < min_canonical || max_key > max_canonical || (min_key <= lower_zero && max_key >= upper_zero));
  }
};

// Converts a key's bit pattern to ordered bits and back. The default codec is the identity.
template <class Bits>
struct RadixKeyCodec {
  using EncodedKey = OrderedBits<Bits>;

  EncodedKey negative_xor_mask = 0;  // Applied if the sign bit is set: negative floats decrease with their magnitude.
  EncodedKey xor_mask = 0;           // Flips the sign bit of a signed type, and then all bits for a descending sort.
  EncodedKey nan_bias = 0;           // Added with wraparound, so that negative NaNs are adjacent to positive NaNs.

  [[nodiscard]] __host__ __device__ EncodedKey encode_key(Bits bits) const {
    return (twiddle_negative_key(bits) ^ xor_mask) + nan_bias;
  }

  [[nodiscard]] __device__ Bits decode_key(EncodedKey key) const {
    return static_cast<Bits>(twiddle_negative_key((key - nan_bias) ^ xor_mask));
  }

 private:
  [[nodiscard]] __host__ __device__ EncodedKey twiddle_negative_key(EncodedKey bits) const {
    if constexpr (sizeof(Bits) < sizeof(float)) return bits;
    const auto sign_mask = static_cast<std::make_signed_t<EncodedKey>>(bits) >> (8 * sizeof(EncodedKey) - 1);
    return bits ^ (static_cast<EncodedKey>(sign_mask) & negative_xor_mask);
  }
};

template <class Bits>
struct KeyOrder {
  RadixKeyCodec<Bits> codec;
  KeyEquivalence<OrderedBits<Bits>> equivalence;
};

// Returns the codec that sorts Key in `order`. If `is_stable`, NaNs and signed zeros also form equivalence classes.
template <RadixKey Key>
KeyOrder<KeyBits<Key>> make_key_order(Order order, bool is_stable) {
  using EncodedKey = OrderedBits<Key>;
  constexpr EncodedKey kSignBit = EncodedKey{1} << (8 * sizeof(Key) - 1);
  const bool is_descending = order == Order::kDescending;
  KeyOrder<KeyBits<Key>> key_order;
  auto& [codec, equivalence] = key_order;
  codec.xor_mask =
      (std::is_signed_v<Key> ? kSignBit : 0) ^ (is_descending ? EncodedKey{kMaxEncodedKey<KeyBits<Key>>} : 0);
  if constexpr (std::is_floating_point_v<Key>) {
    constexpr EncodedKey kMantissaMask = (EncodedKey{1} << (std::numeric_limits<Key>::digits - 1)) - 1;
    codec.negative_xor_mask = kSignBit - 1;
    codec.nan_bias = is_descending ? kMantissaMask : -kMantissaMask;
    if (is_stable) {
      constexpr EncodedKey kMinNanBits = kSignBit - kMantissaMask;
      (is_descending ? equivalence.min_canonical : equivalence.max_canonical) = codec.encode_key(kMinNanBits);
      equivalence.lower_zero = select_min(codec.encode_key(0), codec.encode_key(kSignBit));
      equivalence.upper_zero = equivalence.lower_zero + 1;
    }
  }
  return key_order;
}

// Encodes a key's bit pattern and returns its radix digit at `digit_index`, where 0 is the least significant digit.
template <class Bits>
struct DigitExtractor {
  int digit_index;
  KeyOrder<Bits> order;

  __device__ int operator()(Bits bits) const {
    if constexpr (sizeof(Bits) < sizeof(float)) return extract_digit(bits ^ order.codec.xor_mask);
    return extract_digit(order.equivalence.canonicalize_key(order.codec.encode_key(bits)));
  }

 private:
  [[nodiscard]] __device__ int extract_digit(OrderedBits<Bits> key) const {
    return static_cast<int>((key >> (digit_index * kRadixBits)) & (kRadix - 1));
  }
};

template <class Bits>
inline constexpr int kDigitsPerKey = static_cast<int>(sizeof(Bits));

}  // namespace detail
}  // namespace prim
