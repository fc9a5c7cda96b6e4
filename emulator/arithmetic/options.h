// The types and modifiers of an instruction, in the form in which a handler reads them.
#pragma once

#include <bit>
#include <cstdint>

#include "emulator/arithmetic/half.h"
#include "emulator/interpreter/instruction.h"

namespace emulator::arithmetic {

// The format of a value, or of each half of a pair such as .f16x2. An untyped value, such as .b32, is unsigned.
enum class Format : std::uint8_t {
  kU8,
  kS8,
  kU16,
  kS16,
  kU32,
  kS32,
  kU64,
  kS64,
  kF16,
  kBf16,
  kTf32,
  kF32,
  kF64,
  kE4m3,
  kE5m2,
  kPredicate
};

constexpr bool is_integer(Format format) { return format <= Format::kS64; }
constexpr bool is_float(Format format) { return !is_integer(format) && format != Format::kPredicate; }
constexpr bool is_signed(Format format) { return is_integer(format) && static_cast<unsigned>(format) % 2 == 1; }
constexpr bool has_64_bits(Format format) {
  return format == Format::kU64 || format == Format::kS64 || format == Format::kF64;
}

// Returns the width of the integer `format`.
constexpr unsigned count_bits(Format format) { return 8U << (static_cast<unsigned>(format) / 2); }

// Returns `value` truncated to `format` and extended to 64 bits again, or unchanged if `format` is not an integer.
constexpr std::uint64_t extend_integer(std::uint64_t value, Format format) {
  if (!is_integer(format)) return value;
  const unsigned unused_bits = 64 - count_bits(format);
  value <<= unused_bits;
  return is_signed(format) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> unused_bits)
                           : value >> unused_bits;
}

// Holds every signed and unsigned operand, and the sum of two of them.
__extension__ using Int128 = __int128;

// Returns the integer that the extended `value` represents in `format`.
constexpr Int128 decode_integer(std::uint64_t value, Format format) {
  return is_signed(format) ? Int128{static_cast<std::int64_t>(value)} : Int128{value};
}

// Returns `value` clamped to the range of a signed or unsigned integer of `bit_count` bits.
constexpr std::uint64_t saturate_integer(Int128 value, unsigned bit_count, bool has_sign) {
  const Int128 max = (Int128{1} << (bit_count - has_sign)) - 1;
  return static_cast<std::uint64_t>(std::clamp(value, has_sign ? -max - 1 : 0, max));
}

// Instruction::options.
struct Options {
  Format format : 4;         // The first type.
  Format source_format : 4;  // The second type, or the first if there is only one.
  std::uint8_t variant;      // Its meaning depends on the handler.
  Rounding rounding : 3;
  bool rounds_to_integer : 1;    // .rni, .rzi, .rmi or .rpi
  bool flushes_subnormals : 1;   // .ftz
  bool saturates : 1;            // .sat
  bool saturates_to_finite : 1;  // .satfinite
  bool clamps_negative : 1;      // .relu
  bool propagates_nan : 1;       // .NaN
  bool combines_signs : 1;       // .xorsign.abs
  bool is_inverted : 1;          // The handler's comparison is the complement of the instruction's.
  std::uint8_t unused : 5;
};

inline Options get_options(const Instruction& instruction) { return std::bit_cast<Options>(instruction.options); }

}  // namespace emulator::arithmetic
