// The video instructions: vadd, vsub, vabsdiff, vmin, vmax, vshl, vshr, vmad and vset, and their SIMD forms, such as
// vavrg4. An operand's name can end with a selector, as in %r1.b0 or %r1.h10.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "emulator/arithmetic/comparisons.h"
#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"

namespace emulator::arithmetic {
namespace {

// The values of Options::variant, in the order of kVideoOpcodes.
enum class VideoOperation : std::uint8_t { kAdd, kSub, kAbsdiff, kMin, kMax, kAvrg, kSet, kShl, kShr, kMad };
constexpr std::array<std::string_view, 10> kVideoOpcodes = {"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                                            "vavrg", "vset", "vshl",     "vshr", "vmad"};

enum class SecondaryOperation : std::uint8_t { kNone, kAdd, kMin, kMax };

// What does not fit in Options. A handler receives it as a literal source.
struct VideoModifiers {
  bool is_a_signed : 1;
  bool is_b_signed : 1;
  bool wraps_shift : 1;
  bool adds_one : 1;  // .po
  bool negates_product : 1;
  bool negates_addend : 1;
  SecondaryOperation secondary : 2;
  Relations relations;
  std::uint8_t scale;       // The shift count of vmad.
  std::uint8_t field_bits;  // The width of an element, which is 32 in a scalar instruction.
};

// A selector's digits, the last in the low nibble. A scalar instruction's selector has one digit.
struct VideoSelector {
  std::uint16_t digits;
  std::uint8_t digit_count;
  std::uint8_t field_bits;  // 8 for .b, 16 for .h, and 32 if there is no selector.

  [[nodiscard]] unsigned get_digit(unsigned index) const { return digits >> 4 * index & 7U; }
};

// Returns field number `index` of `bits`, whose fields have `field_bits` bits.
std::int64_t extract_video_field(Value bits, unsigned index, unsigned field_bits, bool has_sign) {
  const Value aligned = bits >> (index * field_bits % 64) << (64 - field_bits);
  return has_sign ? static_cast<std::int64_t>(aligned) >> (64 - field_bits)
                  : static_cast<std::int64_t>(aligned >> (64 - field_bits));
}

std::uint32_t insert_video_field(std::uint32_t bits, std::int64_t field, unsigned index, unsigned field_bits) {
  const unsigned shift = index * field_bits % 32;
  const Value mask = ((Value{1} << field_bits) - 1) << shift;
  return static_cast<std::uint32_t>((bits & ~mask) | (static_cast<Value>(field) << shift & mask));
}

// Returns the primary result, which .sat clamps to the width of an element.
[[gnu::noinline]] std::int64_t apply_video_operation(Options options, VideoModifiers modifiers, std::int64_t a,
                                                     std::int64_t b) {
  const std::int64_t shift = modifiers.wraps_shift ? b & 31 : std::clamp<std::int64_t>(b, 0, 32);
  Int128 result = 0;
  switch (static_cast<VideoOperation>(options.variant)) {
    case VideoOperation::kAdd:
      result = a + b;
      break;
    case VideoOperation::kSub:
      result = a - b;
      break;
    case VideoOperation::kAbsdiff:
      result = a < b ? b - a : a - b;
      break;
    case VideoOperation::kMin:
      result = std::min(a, b);
      break;
    case VideoOperation::kMax:
      result = std::max(a, b);
      break;
    case VideoOperation::kAvrg:
      result = (a + b + (a + b >= 0)) >> 1;
      break;
    case VideoOperation::kShl:
      result = Int128{a} << shift;
      break;
    case VideoOperation::kShr:
      result = a >> shift;
      break;
    default:
      result = (find_relation(a, b) & modifiers.relations) != 0;
  }
  return static_cast<std::int64_t>(
      options.saturates ? saturate_integer(result, modifiers.field_bits, is_signed(options.format)) : result);
}

std::uint32_t execute_scalar_video(Options options, std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                   std::uint32_t encoded_modifiers, std::uint32_t a_selector,
                                   std::uint32_t b_selector) {
  const auto modifiers = std::bit_cast<VideoModifiers>(encoded_modifiers);
  const auto extract = [](std::uint32_t bits, std::uint32_t encoded_selector, bool has_sign) {
    const auto selector = std::bit_cast<VideoSelector>(encoded_selector);
    return extract_video_field(bits, selector.digits, selector.field_bits, has_sign);
  };
  const std::int64_t x = extract(a, a_selector, modifiers.is_a_signed);
  const std::int64_t y = extract(b, b_selector, modifiers.is_b_signed);
  if (static_cast<VideoOperation>(options.variant) == VideoOperation::kMad) {
    const Int128 product = Int128{x} * (modifiers.negates_product ? -y : y);
    const std::int64_t addend = static_cast<std::int32_t>(c);
    const Int128 sum =
        (product + (modifiers.negates_addend ? -addend : addend) + modifiers.adds_one) >> modifiers.scale;
    return static_cast<std::uint32_t>(options.saturates ? saturate_integer(sum, 32, true) : sum);
  }
  std::int64_t result = apply_video_operation(options, modifiers, x, y);
  const std::int64_t z = extract_video_field(c, 0, 32, is_signed(options.format));
  if (modifiers.secondary == SecondaryOperation::kAdd) return static_cast<std::uint32_t>(result) + c;
  if (modifiers.secondary == SecondaryOperation::kMin) result = std::min(result, z);
  if (modifiers.secondary == SecondaryOperation::kMax) result = std::max(result, z);
  return static_cast<std::uint32_t>(result);
}

// The digits of `d_selector` are the elements that are written, and the others' digits index the elements of `a` and
// `b`.
std::uint32_t execute_simd_video(Options options, std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                 std::uint32_t encoded_modifiers, std::uint32_t a_selector, std::uint32_t b_selector,
                                 std::uint32_t d_selector) {
  const auto modifiers = std::bit_cast<VideoModifiers>(encoded_modifiers);
  const auto destination = std::bit_cast<VideoSelector>(d_selector);
  for (unsigned i = 0; i < destination.digit_count; ++i) {
    const unsigned element = destination.get_digit(i);
    const auto extract = [&](std::uint32_t selector, bool has_sign) {
      const unsigned index = std::bit_cast<VideoSelector>(selector).get_digit(element);
      return extract_video_field(Value{b} << 32 | a, index, modifiers.field_bits, has_sign);
    };
    const std::int64_t result = apply_video_operation(options, modifiers, extract(a_selector, modifiers.is_a_signed),
                                                      extract(b_selector, modifiers.is_b_signed));
    c = modifiers.secondary == SecondaryOperation::kAdd ? c + static_cast<std::uint32_t>(result)
                                                        : insert_video_field(c, result, element, modifiers.field_bits);
  }
  return c;
}

// Removes the selector from the name of `operand`, and returns it. Returns `default_selector` if there is none.
VideoSelector take_video_selector(ptx::Operand& operand, VideoSelector default_selector) {
  const std::size_t dot = operand.name.rfind('.');
  if (dot == std::string_view::npos || operand.name.size() - dot < 3 || operand.name.size() - dot > 6)
    return default_selector;
  const char letter = operand.name[dot + 1];
  const std::string_view digits = operand.name.substr(dot + 2);
  if ((letter != 'b' && letter != 'h') || digits.find_first_not_of("01234567") != std::string_view::npos)
    return default_selector;
  VideoSelector selector{0, static_cast<std::uint8_t>(digits.size()),
                         static_cast<std::uint8_t>(letter == 'b' ? 8 : 16)};
  for (const char digit : digits) selector.digits = static_cast<std::uint16_t>(selector.digits << 4 | (digit - '0'));
  operand.name = operand.name.substr(0, dot);
  return selector;
}

// For some scalar forms, the code that ptxas generates for sm_90 contradicts the PTX manual, so that neither result can
// be called correct. They are not implemented, and neither is a selector on the destination, for the same reason.
bool is_consistent_scalar_form(Options options, VideoModifiers modifiers) {
  const auto operation = static_cast<VideoOperation>(options.variant);
  if (operation == VideoOperation::kMad) {
    return (!options.saturates && modifiers.scale == 0) || (modifiers.is_a_signed && modifiers.is_b_signed);
  }
  if (operation == VideoOperation::kSet) return modifiers.secondary <= SecondaryOperation::kAdd;
  return !options.saturates || (is_signed(options.format) && operation != VideoOperation::kShl);
}

}  // namespace

Selection select_video(Form& form) {
  std::string_view opcode = form.opcode;
  VideoModifiers modifiers{.field_bits = 32};
  if (opcode.ends_with('2') || opcode.ends_with('4')) {
    modifiers.field_bits = opcode.ends_with('2') ? 16 : 8;
    opcode.remove_suffix(1);
  }
  const auto* found = std::find(kVideoOpcodes.begin(), kVideoOpcodes.end(), opcode);
  if (found == kVideoOpcodes.end() || form.destinations.size() != 1 || form.sources.size() < 2) return {};
  form.options.variant = static_cast<std::uint8_t>(found - kVideoOpcodes.begin());

  // vset has no destination type, and its result is unsigned.
  const std::size_t type_count = opcode == "vset" ? 2 : 3;
  if (form.types.size() != type_count) return {};
  modifiers.is_a_signed = is_signed(form.types[type_count - 2].format);
  modifiers.is_b_signed = is_signed(form.types[type_count - 1].format);
  if (opcode == "vset") {
    const auto relations = take_comparison(form);
    if (!relations) return {};
    modifiers.relations = *relations;
    form.options.format = Format::kU32;
  }
  modifiers.wraps_shift = form.take_one_of({"clamp", "wrap"}) == 1;
  modifiers.adds_one = form.take("po");
  if (const auto scale = form.take_one_of({"shr7", "shr15"})) modifiers.scale = *scale == 0 ? 7 : 15;
  if (const auto index = form.take_one_of({"add", "min", "max"}))
    modifiers.secondary = static_cast<SecondaryOperation>(*index + 1);

  VideoSelector low{0, 1, 32};
  VideoSelector high = low;
  if (modifiers.field_bits == 16) low = {0x10, 2, 16}, high = {0x32, 2, 16};
  if (modifiers.field_bits == 8) low = {0x3210, 4, 8}, high = {0x7654, 4, 8};
  if (form.sources.size() == 2) form.add_literal_source(0);
  const auto take_negation = [&](std::size_t index) { return std::exchange(form.sources[index].is_negated, false); };
  modifiers.negates_product = take_negation(0) != take_negation(1);
  modifiers.negates_addend = take_negation(2);
  const VideoSelector d_selector = take_video_selector(form.destinations[0], low);
  form.add_literal_source(std::bit_cast<std::uint32_t>(modifiers));
  form.add_literal_source(std::bit_cast<std::uint32_t>(take_video_selector(form.sources[0], low)));
  form.add_literal_source(std::bit_cast<std::uint32_t>(take_video_selector(form.sources[1], high)));
  if (modifiers.field_bits != 32) {
    form.add_literal_source(std::bit_cast<std::uint32_t>(d_selector));
    return kScalar<execute_simd_video>.with_dataflow(Dataflow::kBitwise);
  }
  if (d_selector.field_bits != 32 || !is_consistent_scalar_form(form.options, modifiers)) return {};
  return kScalar<execute_scalar_video>.with_dataflow(Dataflow::kBitwise);
}

}  // namespace emulator::arithmetic
