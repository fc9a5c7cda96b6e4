#pragma once

#include <type_traits>

#include "lib/core/pack.cuh"
#include "lib/core/radix_key.cuh"

namespace prim::detail {

// Calls body(interpolate_key), where interpolate_key is a non-decreasing function from the encoded keys in
// [min_key, max_key] to floats in [0, 1). It is linear in the value of a floating-point key, because the ordered bits
// of typical floats are clustered in a few exponents. It is linear in the ordered bits of an integer, and also of a
// floating-point key if the range is not finite or its reciprocal is near overflow or underflow.
template <class Bits, class Body>
__device__ void visit_key_interpolation(const RadixKeyCodec<Bits>& codec, OrderedBits<Bits> min_key,
                                        OrderedBits<Bits> max_key, Body body) {
  constexpr float kMaxFraction = 0x1.ffffp-1F;  // It is below 1 by more than the rounding errors.
  if constexpr (sizeof(Bits) >= sizeof(float)) {
    using Float = std::conditional_t<sizeof(Bits) == sizeof(float), float, double>;
    const auto decode_value = [&](Bits key) { return bit_cast_padded<Float>(codec.decode_key(key)); };
    const Float first_value = decode_value(min_key);
    const auto range = static_cast<float>(decode_value(max_key) - first_value);  // Negative in a descending sort.
    if (codec.negative_xor_mask != 0 && fabsf(range) > 0x1p-100F && fabsf(range) < 0x1p100F) {
      const float scale = __fdividef(kMaxFraction, range);
      return body([&](Bits key) { return static_cast<float>(decode_value(key) - first_value) * scale; });
    }
  }
  const float scale = __fdividef(kMaxFraction, static_cast<float>(max_key - min_key) + 1);
  body([&](OrderedBits<Bits> key) { return static_cast<float>(key - min_key) * scale; });
}

}  // namespace prim::detail
