// cvt and cvt.pack.
#include <algorithm>
#include <cmath>

#include "emulator/arithmetic/float_values.h"
#include "emulator/arithmetic/float_vectors.h"
#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

// As select_by_integer_type, with the 8-bit types too.
template <class Select>
Handler select_by_convertible_type(Format format, Select select) {
  if (format == Format::kU8) return select.template operator()<std::uint8_t>();
  if (format == Format::kS8) return select.template operator()<std::int8_t>();
  return select_by_integer_type(format, select);
}

Selection select_integer_conversion(Options options) {
  const auto select = [&]<class Destination> {
    return select_by_convertible_type(options.source_format, []<class Source> -> Handler {
      using ReadType = std::conditional_t<(sizeof(Source) < sizeof(Destination)), Source, Word<Source>>;
      return execute_vectors<kIdentity, WrittenType<Destination>, ReadType>;
    });
  };
  const bool is_narrowing = count_bits(options.format) < count_bits(options.source_format);
  return {select_by_convertible_type(options.format, select), "d", "s",
          is_narrowing ? Dataflow::kBitwise : Dataflow::kCopy};
}

// Rounds to an integer in the rounding mode of MXCSR.
constexpr auto kRoundFloats = [](Vector<float> values) {
  return canonicalize_nans(cast_vector<float>(_mm256_round_ps(values, _MM_FROUND_CUR_DIRECTION)));
};

template <bool IsTruncating>
constexpr auto kConvertFloatsToSigned = [](Vector<float> values) {
  // x86 returns the minimum for NaN and for overflow in either direction.
  const auto converted =
      cast_vector<std::int32_t>(IsTruncating ? _mm256_cvttps_epi32(values) : _mm256_cvtps_epi32(values));
  return (converted ^ (values >= 0x1p31F)) & (values == values);  // NOLINT(misc-redundant-expression)
};

constexpr auto kConvertSignedToFloats = [](auto values) { return __builtin_convertvector(values, Vector<float>); };

// The sources are 32-bit integers. Their sum with the encoding of kOffset encodes their sum with kOffset.
constexpr auto kConvertWordsToDoubles = [](auto values) {
  constexpr double kOffset = 0x1.8p52;
  return cast_vector<double>(cast_vector<std::uint64_t>(values) + std::bit_cast<std::uint64_t>(kOffset)) - kOffset;
};

// Both halves convert exactly, so that the addition is the only rounding.
constexpr auto kConvertUnsignedToFloats = [](Vector<std::uint32_t> values) {
  return kConvertSignedToFloats(cast_vector<std::int32_t>(values >> 16)) * 0x1p16F +
         kConvertSignedToFloats(cast_vector<std::int32_t>(values & 0xffff));
};

constexpr auto kConvertBfloatsToFloats = [](Vector<std::uint32_t> values) { return values << 16; };

constexpr auto kConvertHalvesToFloats = [](Vector<std::uint32_t> values) {
  const __m128i halves =
      _mm_packus_epi32(_mm256_castsi256_si128(cast_vector(values)), _mm256_extracti128_si256(cast_vector(values), 1));
  return canonicalize_nans(cast_vector<float>(_mm256_cvtph_ps(halves)));
};

constexpr auto kConvertFloatsToHalves = [](Vector<float> values) {
  return cast_vector<std::uint32_t>(
      _mm256_cvtepu16_epi32(_mm256_cvtps_ph(canonicalize_nans(values), _MM_FROUND_TO_NEAREST_INT)));
};

// Returns null unless the conversion is a common one that involves a floating-point type.
Handler select_vector_conversion(Options options) {
  using S32 = std::int32_t;
  using U32 = std::uint32_t;
  const auto converts = [&](Format destination, Format source) {
    return options.format == destination && options.source_format == source;
  };
  if (options.clamps_negative || options.saturates_to_finite) return nullptr;
  if (converts(Format::kF32, Format::kF32)) {
    if (options.rounds_to_integer) return apply_float_mode<execute_vectors<kRoundFloats, float, float>>(options);
    if (options.flushes_subnormals) return nullptr;
    return apply_float_mode<execute_vectors<kIdentity, U32, U32>>(options);
  }
  if (options.flushes_subnormals || options.saturates) return nullptr;
  if (converts(Format::kF64, Format::kF64) && !options.rounds_to_integer) {
    return execute_vectors<kIdentity, std::uint64_t, std::uint64_t>;
  }
  if (converts(Format::kF32, Format::kF64)) return apply_float_mode<execute_vectors<kIdentity, float, double>>(options);
  if (converts(Format::kS32, Format::kF32) && options.rounding == Rounding::kTowardZero) {
    return execute_vectors<kConvertFloatsToSigned<true>, S32, float>;
  }
  if (options.rounding != Rounding::kNearestEven) return nullptr;
  if (converts(Format::kS32, Format::kF32)) return execute_vectors<kConvertFloatsToSigned<false>, S32, float>;
  if (converts(Format::kF32, Format::kS32)) return execute_vectors<kConvertSignedToFloats, float, S32>;
  if (converts(Format::kF32, Format::kU32)) return execute_vectors<kConvertUnsignedToFloats, float, U32>;
  if (converts(Format::kF64, Format::kS32)) return execute_vectors<kConvertWordsToDoubles, double, S32>;
  if (converts(Format::kF64, Format::kU32)) return execute_vectors<kConvertWordsToDoubles, double, U32>;
  if (converts(Format::kF64, Format::kF32)) return execute_vectors<kIdentity, double, float>;
  if (converts(Format::kF32, Format::kF16)) return execute_vectors<kConvertHalvesToFloats, float, std::uint16_t>;
  if (converts(Format::kF32, Format::kBf16)) return execute_vectors<kConvertBfloatsToFloats, U32, U32>;
  if (converts(Format::kF16, Format::kF32)) return execute_vectors<kConvertFloatsToHalves, U32, float>;
  return nullptr;
}

double round_to_integer(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kDown:
      return std::floor(value);
    case Rounding::kUp:
      return std::ceil(value);
    case Rounding::kTowardZero:
      return std::trunc(value);
    default:
      return std::nearbyint(value);
  }
}

Value convert_saturating(Options options, Value value) {
  return saturate_integer(decode_integer(value, options.source_format), count_bits(options.format),
                          is_signed(options.format));
}

Value convert_integer_to_float(Options options, Value value) {
  const Int128 integer = decode_integer(value, options.source_format);
  if (options.saturates) return write_float(options, integer > 0 ? 1 : 0);
  return encode_float(integer < 0, integer < 0 ? -value : value, 0, get_layout(options.format), options.rounding);
}

Value convert_float_to_integer(Options options, Value bits) {
  const unsigned bit_count = count_bits(options.format);
  const double value = round_to_integer(read_float(options, bits), options.rounding);
  if (std::isnan(value))
    return bit_count == 64 || options.source_format == Format::kF64 ? Value{1} << (bit_count - 1) : 0;
  const Int128 integer = std::fabs(value) < 0x1p63 ? static_cast<std::int64_t>(value)
                                                   : static_cast<Int128>(std::clamp(value, -0x1p64, 0x1p64));
  return saturate_integer(integer, bit_count, is_signed(options.format));
}

// A conversion from or to .f64 keeps the sign of a NaN and the high bits of its fraction, and makes it quiet.
Value convert_nan_payload(Value bits, FloatLayout source, FloatLayout destination) {
  const Value fraction = bits << (64 - source.fraction_bits) >> (64 - destination.fraction_bits);
  const Value sign = (bits & source.sign_bit()) != 0 ? destination.sign_bit() : 0;
  return sign | (destination.max_finite() + 1) | destination.min_normal() / 2 | fraction;
}

Value convert_float(Options options, Value bits) {
  // .ftz applies only to an .f32 operand, and not in a conversion to .f16.
  Options source_options = options;
  source_options.flushes_subnormals &= options.source_format == Format::kF32 && options.format != Format::kF16;
  options.flushes_subnormals &= options.format == Format::kF32;
  const double value = read_float(source_options, bits);
  if (std::isnan(value) && !options.saturates) {
    const FloatLayout source = get_layout(options.source_format);
    if (options.format == Format::kF64 || options.source_format == Format::kF64) {
      return convert_nan_payload(source_options.flushes_subnormals ? source.canonical_nan() : bits, source,
                                 get_layout(options.format));
    }
    // The GPU executes cvt.rna.tf32 with integer instructions, which treat a NaN as they do an infinity.
    if (options.rounding == Rounding::kNearestAway)
      return (bits & 0xffffe000) - (options.saturates_to_finite ? 0x2000 : 0);
  }
  return write_float(options, options.rounds_to_integer ? round_to_integer(value, options.rounding) : value);
}

// Returns the width of each half of a pair whose `format` is floating-point.
unsigned count_half_bits(Format format) { return format == Format::kE4m3 || format == Format::kE5m2 ? 8 : 16; }

Value convert_to_pair(Options options, Value high, Value low) {
  return convert_float(options, high) << count_half_bits(options.format) | convert_float(options, low);
}

Value convert_pair(Options options, Value pair) {
  return convert_to_pair(options, pair >> count_half_bits(options.source_format), pair);
}

// cvt.pack. Options::variant is the width of each field, and Options::format gives its sign.
std::uint32_t pack_saturated(Options options, std::uint32_t high, std::uint32_t low, std::uint32_t upper_bits) {
  Value packed = upper_bits;
  for (const std::uint32_t source : {high, low}) {
    const Value field = saturate_integer(static_cast<std::int32_t>(source), options.variant, is_signed(options.format));
    packed = packed << options.variant | (field & ((Value{1} << options.variant) - 1));
  }
  return static_cast<std::uint32_t>(packed);
}

Selection select_pack(Form& form) {
  Options& options = form.options;
  if (const auto type = form.take_one_of({"u2", "s2", "u4", "s4"})) {
    options.variant = *type < 2 ? 2 : 4;
    options.format = *type % 2 == 0 ? Format::kU8 : Format::kS8;
  } else if (options.format <= Format::kS16) {
    options.variant = static_cast<std::uint8_t>(count_bits(options.format));
  } else {
    return {};
  }
  if (options.variant == 16) form.add_literal_source(0);
  return kScalar<pack_saturated>.with_dataflow(Dataflow::kBitwise);
}

}  // namespace

Selection select_conversion(Form& form) {
  if (form.opcode != "cvt" || form.types.size() < 2) return {};
  if (form.take("pack")) return select_pack(form);
  const Options options = form.options;
  if (form.is_pair || form.is_source_pair) {
    if (!form.is_pair || !is_float(options.format) || !is_float(options.source_format)) return {};
    return form.is_source_pair ? kScalar<convert_pair> : kScalar<convert_to_pair>.with_dataflow(Dataflow::kBitwise);
  }
  if (is_integer(options.format) && is_integer(options.source_format)) {
    return options.saturates ? kScalar<convert_saturating> : select_integer_conversion(options);
  }
  if (const Handler handler = select_vector_conversion(options)) return {handler, "d", "s"};
  if (is_integer(options.format)) return kScalar<convert_float_to_integer>;
  return is_integer(options.source_format) ? kScalar<convert_integer_to_float> : kScalar<convert_float>;
}

}  // namespace emulator::arithmetic
