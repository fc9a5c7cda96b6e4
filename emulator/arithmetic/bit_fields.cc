// popc, clz, bfind, fns, brev, bfe, bfi, bmsk and szext.
#include <algorithm>
#include <bit>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr std::uint32_t kBitNotFound = 0xffffffff;

std::uint32_t count_set_bits(Options /*options*/, Value value) {
  return static_cast<std::uint32_t>(std::popcount(value));
}

std::uint32_t count_leading_zeros(Options options, Value value) {
  return count_bits(options.format) - static_cast<std::uint32_t>(std::bit_width(value));
}

// bfind. Options::variant is 1 for .shiftamt.
std::uint32_t find_leading_bit(Options options, Value value) {
  if (decode_integer(value, options.format) < 0) value = ~value;
  if (value == 0) return kBitNotFound;
  const auto width = static_cast<std::uint32_t>(std::bit_width(value));
  return options.variant != 0 ? count_bits(options.format) - width : width - 1;
}

// fns: the index of set bit number |`signed_offset`| of `mask`, counting up or down from bit `base`.
std::uint32_t find_nth_set_bit(Options /*options*/, std::uint32_t mask, std::uint32_t base,
                               std::uint32_t signed_offset) {
  if (signed_offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : kBitNotFound;
  if (signed_offset == 0x80000000) return 0;  // On the GPU, its negation overflows.
  const bool is_downward = static_cast<std::int32_t>(signed_offset) < 0;
  std::uint32_t remaining = is_downward ? -signed_offset : signed_offset;
  for (std::uint32_t index = base; index < 32; index += is_downward ? -1U : 1U) {
    if ((mask >> index & 1) != 0 && --remaining == 0) return index;
  }
  return kBitNotFound;
}

Value reverse_bits(Options options, Value value) {
  value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
  value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
  value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
  return std::byteswap(value) >> (64 - count_bits(options.format));
}

// Returns a vector like `length`, whose elements have that many low bits set.
constexpr auto kMakeLowMask = [](auto length) { return ~shift_left(~decltype(length){}, length); };

// The GPU ignores the upper 24 bits of a position or a length in the 32-bit instructions only.
constexpr auto kTruncateBitCount = [](auto count) { return sizeof(count[0]) == 4 ? count & 0xff : count; };

constexpr auto kExtractField = [](auto value, auto position, auto length) {
  using T = Element<decltype(value)>;
  position = kTruncateBitCount(position);
  length = kTruncateBitCount(length);
  const auto mask = cast_vector<T>(kMakeLowMask(length));
  const auto field = shift_right(value, position) & mask;
  if constexpr (std::is_signed_v<T>) {
    const auto sign = shift_right(value, position + length - 1) & mask & 1;
    return field | (-sign & ~mask);
  } else {
    return field;
  }
};

constexpr auto kInsertField = [](auto field, auto value, auto position, auto length) {
  position = kTruncateBitCount(position);
  const auto mask = shift_left(kMakeLowMask(kTruncateBitCount(length)), position);
  return (value & ~mask) | (shift_left(field, position) & mask);
};

// Applies .wrap if Options::variant is 0, and .clamp otherwise.
std::uint32_t limit_bit_count(Options options, std::uint32_t count) {
  return options.variant != 0 ? std::min(count, 32U) : count % 32;
}

std::uint32_t make_bit_mask(Options options, std::uint32_t position, std::uint32_t length) {
  return static_cast<std::uint32_t>(((Value{1} << limit_bit_count(options, length)) - 1)
                                    << limit_bit_count(options, position));
}

// szext
Value extend_low_bits(Options options, Value value, std::uint32_t length) {
  const Value mask = (Value{1} << limit_bit_count(options, length)) - 1;
  const bool is_negative = is_signed(options.format) && (value & mask) > mask / 2;
  return is_negative ? value | ~mask : value & mask;
}

}  // namespace

Selection select_bit_field(Form& form) {
  using U32 = std::uint32_t;
  const std::string_view opcode = form.opcode;
  const Format format = form.options.format;
  if (!is_integer(format) || count_bits(format) < 32) return {};
  if (opcode == "popc") return select_specialized<count_set_bits, Format::kU32>(format);
  if (opcode == "clz") return select_specialized<count_leading_zeros, Format::kU32>(format);
  if (opcode == "fns") return kScalar<find_nth_set_bit>;
  if (opcode == "brev") return select_specialized<reverse_bits, Format::kU32>(format).with_dataflow(Dataflow::kBitwise);
  if (opcode == "bfind") {
    form.options.variant = form.take("shiftamt");
    return select_specialized<find_leading_bit, Format::kU32>(format);
  }
  if (opcode == "bfe") {
    const auto select = []<class T> -> Handler {
      if constexpr (sizeof(T) >= 4) return execute_vectors<kExtractField, T, T, U32, U32>;
      return nullptr;
    };
    return {select_by_integer_type(format, select), "d", "duu", Dataflow::kBitwise};
  }
  if (opcode == "bfi") {
    const auto select = []<class T> -> Handler {
      return execute_vectors<kInsertField, Word<T>, Word<T>, Word<T>, U32, U32>;
    };
    return {select_by_integer_type(format, select), "d", "dduu", Dataflow::kBitwise};
  }
  if (opcode == "bmsk" || opcode == "szext") {
    const auto mode = form.take_one_of({"wrap", "clamp"});
    if (!mode) return {};
    form.options.variant = *mode;
    return opcode == "bmsk" ? kScalar<make_bit_mask> : kScalar<extend_low_bits>.with_dataflow(Dataflow::kBitwise);
  }
  return {};
}

}  // namespace emulator::arithmetic
