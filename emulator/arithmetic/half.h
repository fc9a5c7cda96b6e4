// Conversions between double and narrower floating-point formats, such as .f16 and .bf16.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace emulator {

// The first four are in the order of x86's rounding control field.
enum class Rounding : std::uint8_t { kNearestEven, kDown, kUp, kTowardZero, kNearestAway };

struct FloatLayout {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;  // Without one, the only NaN is the largest encoding, and overflow results in it.

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr std::uint64_t sign_bit() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] constexpr std::uint64_t min_normal() const { return std::uint64_t{1} << fraction_bits; }
  [[nodiscard]] constexpr std::uint64_t canonical_nan() const { return sign_bit() - 1; }
  [[nodiscard]] constexpr std::uint64_t max_finite() const {
    return sign_bit() - (has_infinity ? min_normal() : 1) - 1;
  }
};

inline constexpr FloatLayout kHalfLayout{5, 10};
inline constexpr FloatLayout kBfloatLayout{8, 7};
inline constexpr FloatLayout kDoubleLayout{11, 52};

// Returns the encoding in `layout` of `significand` * 2^`exponent`, negated if `is_negative`.
constexpr std::uint64_t encode_float(bool is_negative, std::uint64_t significand, int exponent, FloatLayout layout,
                                     Rounding rounding) {
  const std::uint64_t sign = is_negative ? layout.sign_bit() : 0;
  if (significand == 0) return sign;
  const int leading_zeros = std::countl_zero(significand);
  significand <<= leading_zeros;
  const int biased_exponent = exponent + 63 - leading_zeros + layout.bias();
  const int shift = 63 - layout.fraction_bits + std::max(0, 1 - biased_exponent);
  const std::uint64_t truncated = shift < 64 ? significand >> shift : 0;
  const std::uint64_t remainder = shift <= 64 ? significand << (64 - shift) : 1;  // In units of 2^-64 ulp.
  constexpr std::uint64_t kHalfUlp = std::uint64_t{1} << 63;

  const bool is_truncating =
      rounding == Rounding::kTowardZero || rounding == (is_negative ? Rounding::kUp : Rounding::kDown);
  bool is_incremented = !is_truncating && remainder != 0;
  if (rounding == Rounding::kNearestEven) is_incremented = (remainder | (truncated & 1)) > kHalfUlp;
  if (rounding == Rounding::kNearestAway) is_incremented = remainder >= kHalfUlp;

  // The implicit bit of `truncated`, and a carry out of the fraction, increment the exponent field.
  const auto exponent_field = static_cast<std::uint64_t>(std::max(biased_exponent, 1) - 1);
  const std::uint64_t magnitude = (exponent_field << layout.fraction_bits) + truncated + is_incremented;
  return sign | std::min(magnitude, layout.max_finite() + !is_truncating);
}

// Returns the encoding of `value` in `layout`. A NaN becomes the canonical NaN, as on the GPU.
constexpr std::uint64_t encode_float(double value, FloatLayout layout, Rounding rounding = Rounding::kNearestEven) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const bool is_negative = (bits & kDoubleLayout.sign_bit()) != 0;
  const auto exponent_field = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t fraction = bits & (kDoubleLayout.min_normal() - 1);
  if (exponent_field == 0x7ff) {
    return fraction != 0 ? layout.canonical_nan() : (is_negative ? layout.sign_bit() : 0) | (layout.max_finite() + 1);
  }
  return encode_float(is_negative, exponent_field == 0 ? fraction : fraction | kDoubleLayout.min_normal(),
                      std::max(exponent_field, 1) - 1075, layout, rounding);
}

// Returns the value that the low bits of `bits` encode in `layout`, which must be narrower than double.
constexpr double decode_float(std::uint64_t bits, FloatLayout layout) {
  const std::uint64_t magnitude = bits & (layout.sign_bit() - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude <= layout.max_finite()) {
    const int exponent_field = std::max(static_cast<int>(magnitude >> layout.fraction_bits), 1);
    const auto significand =
        static_cast<std::int64_t>(magnitude) - (std::int64_t{exponent_field - 1} << layout.fraction_bits);
    const int ulp_exponent = exponent_field - layout.bias() - layout.fraction_bits;
    value = static_cast<double>(significand) * std::bit_cast<double>(std::int64_t{ulp_exponent + 1023} << 52);
  } else if (layout.has_infinity && magnitude == layout.max_finite() + 1) {
    value = std::numeric_limits<double>::infinity();
  }
  return (bits & layout.sign_bit()) != 0 ? -value : value;
}

// Return the value of the .f16 or .bf16 `bits`.
constexpr float decode_half(std::uint16_t bits) { return static_cast<float>(decode_float(bits, kHalfLayout)); }
constexpr float decode_bfloat(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

// Return the .f16 or .bf16 that is nearest to `value`, with ties to even. A NaN becomes 0x7fff.
constexpr std::uint16_t encode_half(double value) {
  return static_cast<std::uint16_t>(encode_float(value, kHalfLayout));
}
constexpr std::uint16_t encode_bfloat(double value) {
  return static_cast<std::uint16_t>(encode_float(value, kBfloatLayout));
}

}  // namespace emulator
