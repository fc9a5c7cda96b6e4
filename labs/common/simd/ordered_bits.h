// Maps sort keys to unsigned integers with the same order. VQSort has no 8-bit keys, and does not preserve the bits of
// every floating-point key.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace problems {

template <class Key>
using OrderedBits = hwy::UnsignedFromSize<std::max(sizeof(Key), std::size_t{2})>;

// Returns the ordered bits of `key`. -0 precedes +0, and every NaN follows infinity.
template <class Key, class Bits = OrderedBits<Key>>
Bits encode_key(Key key) {
  if constexpr (std::is_floating_point_v<Key>) {
    const auto bits = std::bit_cast<Bits>(key);
    const Bits negative_mask = Bits{0} - (bits >> (8 * sizeof(Bits) - 1));
    // The subtraction moves the NaNs whose sign bit is set from the start of the range to its end.
    return (bits ^ (negative_mask | hwy::SignMask<Key>())) - hwy::MantissaMask<Key>();
  } else {
    return static_cast<Bits>(static_cast<Bits>(key) - static_cast<Bits>(std::numeric_limits<Key>::min()));
  }
}

// The inverse of encode_key().
template <class Key, class Bits = OrderedBits<Key>>
Key decode_key(Bits ordered_bits) {
  if constexpr (std::is_floating_point_v<Key>) {
    const Bits bits = ordered_bits + hwy::MantissaMask<Key>();
    const Bits negative_mask = (bits >> (8 * sizeof(Bits) - 1)) - 1;
    return std::bit_cast<Key>(bits ^ (negative_mask | hwy::SignMask<Key>()));
  } else {
    const auto bits = static_cast<Bits>(ordered_bits + static_cast<Bits>(std::numeric_limits<Key>::min()));
    return static_cast<Key>(bits);
  }
}

// Like encode_key(), but keys that a stable sort treats as equal have equal bits: -0 and +0, and all NaNs.
template <class Key>
OrderedBits<Key> encode_canonical_key(Key key) {
  if constexpr (std::is_floating_point_v<Key>) key = std::isnan(key) ? std::numeric_limits<Key>::quiet_NaN() : key + 0;
  return encode_key(key);
}

}  // namespace problems
