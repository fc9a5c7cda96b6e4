// mov, selp, slct and prmt.
#include <cmath>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

void copy_predicate(Operands operands, LaneMask lanes, const Instruction& /*instruction*/, Warp& /*warp*/) {
  write_predicate(operands.get<LaneMask>(0), lanes, *operands.get<LaneMask>(1));
}

// The first of the parts becomes the low bits.
template <class Part>
constexpr auto kPack = [](auto... parts) {
  std::common_type_t<decltype(parts)...> whole{};
  unsigned shift = 0;
  ((whole |= parts << shift, shift += 8 * sizeof(Part)), ...);
  return whole;
};

template <class Whole, class Part>
[[gnu::flatten]] void unpack_parts(Operands operands, LaneMask lanes, const Instruction& /*instruction*/,
                                   Warp& /*warp*/) {
  constexpr unsigned kPartCount = sizeof(Whole) / sizeof(Part);
  constexpr unsigned kBytes = sizeof(Word<Whole>);
  __m256i whole[kBytes];  // A copy, because a destination may be the source.
#pragma GCC unroll 8
  for (unsigned i = 0; i < kBytes; ++i) whole[i] = operands.get<__m256i>(kPartCount)[i];
#pragma GCC unroll 2
  for (unsigned part = 0; part < kPartCount; ++part) {
    write_vectors<Part, kBytes>(operands.get<void>(part), lanes, [&](unsigned index) {
      return cast_vector<Word<Whole>>(whole[index]) >> (8 * sizeof(Part) * part);
    });
  }
}

template <class Whole, class Part>
Selection select_packing(const Form& form, std::string_view part_types) {
  if (form.destinations.size() > 1) return {unpack_parts<Whole, Part>, part_types, "d", Dataflow::kBitwise};
  return {get_uniform_handler<kPack<Part>, sizeof(Whole) / sizeof(Part), Word<Whole>, Part>(), "d", part_types,
          Dataflow::kBitwise};
}

// Returns `select.operator()<T>()` for a type T that stores `format`, which is not a predicate.
template <class Select>
Handler select_by_storage_type(Format format, Select select) {
  if (format == Format::kS16) return select.template operator()<std::int16_t>();
  if (format == Format::kU16) return select.template operator()<std::uint16_t>();
  if (has_64_bits(format)) return select.template operator()<std::uint64_t>();
  return select.template operator()<std::uint32_t>();
}

Selection select_mov(const Form& form) {
  const Format format = form.options.format;
  if (format == Format::kPredicate) return {copy_predicate, "p", "p", Dataflow::kCopy};
  const std::size_t part_count = std::max(form.destinations.size(), form.sources.size());
  if (part_count == 1) {
    const auto select = []<class T> -> Handler { return execute_vectors<kIdentity, T, Word<T>>; };
    return {select_by_storage_type(form.is_pair ? Format::kU32 : format, select), "d", "d", Dataflow::kCopy};
  }
  const bool has_halves = part_count == 2;
  if (form.is_pair || format == Format::kU32 || format == Format::kS32 || format == Format::kF32) {
    return has_halves ? select_packing<std::uint32_t, std::uint16_t>(form, "hh")
                      : select_packing<std::uint32_t, std::uint8_t>(form, "bbbb");
  }
  if (has_64_bits(format)) {
    return has_halves ? select_packing<std::uint64_t, std::uint32_t>(form, "uu")
                      : select_packing<std::uint64_t, std::uint16_t>(form, "hhhh");
  }
  return format == Format::kU16 ? select_packing<std::uint16_t, std::uint8_t>(form, "bb") : Selection{};
}

template <class T>
[[gnu::flatten]] void select_by_predicate(Operands operands, LaneMask lanes, const Instruction& /*instruction*/,
                                          Warp& /*warp*/) {
  const auto* if_true = operands.get<__m256i>(1);
  const auto* if_false = operands.get<__m256i>(2);
  const LaneMask condition = *operands.get<LaneMask>(3);
  write_vectors<T, sizeof(Word<T>)>(operands.get<void>(0), lanes, [&](unsigned index) {
    return cast_vector<Word<T>>(blend_lanes<sizeof(Word<T>)>(condition, index, if_true[index], if_false[index]));
  });
}

// slct. Options::variant is 1 if `selector` is an .f32, and 0 if it is an .s32.
Value select_by_sign(Options options, Value if_nonnegative, Value otherwise, float selector) {
  const bool is_flushed = options.flushes_subnormals && std::fpclassify(selector) == FP_SUBNORMAL;
  const bool is_nonnegative = options.variant != 0 ? selector >= 0 || is_flushed : !std::signbit(selector);
  return is_nonnegative ? if_nonnegative : otherwise;
}

// Each of the four low nibbles of `control` selects a byte of `low` or `high`, and its bit 3 replicates the sign.
constexpr auto kPermuteBytes = [](auto low, auto high, auto control) {
  control = ((control & 0xff) | (control & 0xff00) << 8);
  control = (control | control << 4) & 0x0f0f0f0f;
  constexpr Vector<std::uint32_t> kFirstBytes = Vector<std::uint32_t>{0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101;
  const __m256i indices = cast_vector((control & 0x03030303) | kFirstBytes);
  const __m256i bytes = _mm256_blendv_epi8(_mm256_shuffle_epi8(cast_vector(low), indices),
                                           _mm256_shuffle_epi8(cast_vector(high), indices), cast_vector(control << 5));
  const __m256i signs = _mm256_cmpgt_epi8(__m256i{}, bytes);
  return cast_vector<std::uint32_t>(_mm256_blendv_epi8(bytes, signs, cast_vector(control << 4)));
};

// A mode of prmt is a table of four 16-bit controls, of which the two low bits of `index` select one.
constexpr auto kPermuteByMode = [](auto low, auto high, auto index, auto entries_0_1, auto entries_2_3) {
  return kPermuteBytes(low, high, ((index & 2) != 0 ? entries_2_3 : entries_0_1) >> (index & 1) * 16);
};

Selection select_prmt(Form& form) {
  using U32 = std::uint32_t;
  const auto mode = form.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (!mode) return {execute_vectors<kPermuteBytes, U32, U32, U32, U32>, "u", "uuu", Dataflow::kBitwise};
  constexpr std::uint64_t kControls[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                         0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  form.add_literal_source(kControls[*mode] & 0xffffffff);
  form.add_literal_source(kControls[*mode] >> 32);
  return {execute_vectors<kPermuteByMode, U32, U32, U32, U32, U32, U32>, "u", "uuuuu", Dataflow::kBitwise};
}

}  // namespace

Selection select_move(Form& form) {
  if (form.opcode == "mov") return select_mov(form);
  if (form.opcode == "prmt") return select_prmt(form);
  if (form.is_pair) return {};
  if (form.opcode == "selp") {
    const auto select = []<class T> -> Handler { return select_by_predicate<T>; };
    return {select_by_storage_type(form.options.format, select), "d", "ddp", Dataflow::kSelect};
  }
  if (form.opcode == "slct") {
    const bool has_float_selector = form.options.source_format == Format::kF32;
    form.options.variant = has_float_selector;
    form.options.source_format = form.options.format;
    return {kScalar<select_by_sign>.handler, "d", has_float_selector ? "ddf" : "ddu", Dataflow::kBitwise};
  }
  return {};
}

}  // namespace emulator::arithmetic
