// Integer arithmetic, except division.
#include <algorithm>
#include <utility>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr auto kAddIntegers = [](auto a, auto b) { return a + b; };
constexpr auto kSubtractIntegers = [](auto a, auto b) { return a - b; };
constexpr auto kMultiplyIntegers = [](auto a, auto b) { return a * b; };
constexpr auto kMultiplyAddIntegers = [](auto a, auto b, auto c) { return a * b + c; };
constexpr auto kNegateInteger = [](auto a) { return -a; };
constexpr auto kMinIntegers = [](auto a, auto b) { return a < b ? a : b; };
constexpr auto kMaxIntegers = [](auto a, auto b) { return a < b ? b : a; };

constexpr auto kAbsoluteInteger = [](auto a) {
  const auto bits = cast_vector<Word<Element<decltype(a)>>>(a);  // Unsigned negation cannot overflow.
  return a < 0 ? -bits : bits;
};

// Returns the 64-bit products of the low 32 bits of the 64-bit elements of `a` and `b`, whose type is T.
template <class T, class V>
Vector<std::uint64_t> multiply_low_words(V a, V b) {
  return cast_vector<std::uint64_t>(std::is_signed_v<T> ? _mm256_mul_epi32(cast_vector(a), cast_vector(b))
                                                        : _mm256_mul_epu32(cast_vector(a), cast_vector(b)));
}

// mul.wide, or mad.wide if there is an `addend`.
constexpr auto kMultiplyWide = [](auto a, auto b, auto... addend) {
  using T = Element<decltype(a)>;
  if constexpr (sizeof(T) == 8) {
    return (multiply_low_words<T>(a, b) + ... + addend);
  } else {
    return (cast_vector<std::uint32_t>(a * b) + ... + addend);
  }
};

constexpr auto kMultiplyHighWords = [](auto a, auto b) {
  using T = Element<decltype(a)>;
  const auto even = multiply_low_words<T>(a, b);
  const auto odd = multiply_low_words<T>(cast_vector<std::uint64_t>(a) >> 32, cast_vector<std::uint64_t>(b) >> 32);
  return cast_vector<T>(_mm256_blend_epi32(cast_vector(even >> 32), cast_vector(odd), 0xaa));
};

// The bits of Options::variant for the multiplications and additions below.
constexpr std::uint8_t kHighHalf = 1;
constexpr std::uint8_t k24Bits = 2;
constexpr std::uint8_t kSubtraction = 4;

// Returns the half of the product that Options::variant selects, extended to 64 bits.
Value multiply_integers(Options options, Value a, Value b) {
  __extension__ using Uint128 = unsigned __int128;
  const Format format = options.format;
  const bool has_24_bits = count_bits(format) == 32 && (options.variant & k24Bits) != 0;
  const auto read_factor = [&](Value factor) {
    return static_cast<Uint128>(has_24_bits ? decode_integer(extend_integer(factor << 8, format), format) >> 8
                                            : decode_integer(factor, format));
  };
  const unsigned high_shift = has_24_bits ? 16 : count_bits(format);
  const Uint128 product = read_factor(a) * read_factor(b);
  return extend_integer(static_cast<Value>((options.variant & kHighHalf) != 0 ? product >> high_shift : product),
                        format);
}

// Only .s32 can saturate.
Value add_integers(Options options, Value a, Value b) {
  const Value sum = (options.variant & kSubtraction) != 0 ? a - b : a + b;
  return options.saturates ? saturate_integer(static_cast<std::int64_t>(sum), 32, true) : sum;
}

Value multiply_add_integers(Options options, Value a, Value b, Value c) {
  return add_integers(options, multiply_integers(options, a, b), c);
}

// As on the GPU, a subtraction adds the complement of `b`, so that its carry is set if there is no borrow.
std::pair<Value, bool> add_with_carry(Options options, Value a, Value b, bool carry) {
  const unsigned bit_count = count_bits(options.format);
  const Value mask = ~Value{0} >> (64 - bit_count);
  const Int128 sum = Int128{a & mask} + (((options.variant & kSubtraction) != 0 ? ~b : b) & mask) + carry;
  return {static_cast<Value>(sum), sum >> bit_count != 0};
}

std::pair<Value, bool> multiply_add_with_carry(Options options, Value a, Value b, Value c, bool carry) {
  return add_with_carry(options, multiply_integers(options, a, b), c, carry);
}

// Adds the carry operands. Returns false, and adds none, if the instruction neither reads nor writes the carry flag.
bool add_carry_operands(Form& form) {
  const bool reads_carry = form.opcode.ends_with('c');
  const bool writes_carry = form.take("cc");
  if (!reads_carry && !writes_carry) return false;
  form.add_sink();
  form.add_literal_source(form.opcode == "sub");
  const auto name_carry_flag = [](ptx::Operand& operand) {
    operand = {.kind = ptx::Operand::kName, .name = kCarryFlagName};
  };
  if (writes_carry) name_carry_flag(form.destinations.back());
  if (reads_carry) name_carry_flag(form.sources.back());
  return true;
}

Selection select_addition(Form& form, bool is_subtraction) {
  form.options.variant = is_subtraction ? kSubtraction : 0;
  if (form.is_pair || form.options.saturates) return select_scalar<add_integers>(form);
  if (add_carry_operands(form)) return kScalar<add_with_carry>;
  return is_subtraction ? select_modular_vectors<kSubtractIntegers, 2>(form)
                        : select_modular_vectors<kAddIntegers, 2>(form);
}

Selection select_wide_multiplication(const Form& form, bool has_addend) {
  const auto select = [&]<class T> -> Handler {
    using Product = std::conditional_t<sizeof(T) == 2, std::uint32_t, std::uint64_t>;
    if constexpr (sizeof(T) < 8) {
      return has_addend ? execute_vectors<kMultiplyWide, Product, T, T, Product>
                        : execute_vectors<kMultiplyWide, Product, T, T>;
    }
    return nullptr;
  };
  return {select_by_integer_type(form.options.format, select), "w", has_addend ? "ddw" : "dd"};
}

Selection select_multiplication(Form& form, bool has_addend) {
  const bool has_24_bits = form.opcode.ends_with("24");
  if (!has_24_bits && form.take("wide")) return select_wide_multiplication(form, has_addend);
  const auto half = form.take_one_of({"lo", "hi"});
  if (!half) return {};
  form.options.variant = *half | (has_24_bits ? k24Bits : 0);
  const bool is_low = form.options.variant == 0;
  if (has_addend) {
    if (add_carry_operands(form)) return kScalar<multiply_add_with_carry>;
    return is_low ? select_modular_vectors<kMultiplyAddIntegers, 3>(form) : kScalar<multiply_add_integers>;
  }
  if (is_low) return select_modular_vectors<kMultiplyIntegers, 2>(form);
  const auto select = [&]<class T> -> Handler {
    if constexpr (sizeof(T) == 4) {
      if (!has_24_bits) return execute_vectors<kMultiplyHighWords, T, T, T>;
    }
    return select_specialized<multiply_integers, Format::kU64, Format::kS64>(form.options.format).handler;
  };
  return {select_by_integer_type(form.options.format, select), "d", "ss"};
}

// min if Options::variant is 0, and max otherwise.
Value find_integer_extremum(Options options, Value a, Value b) {
  const Int128 x = decode_integer(a, options.format);
  const Int128 y = decode_integer(b, options.format);
  const Int128 extremum = options.variant != 0 ? std::max(x, y) : std::min(x, y);
  return options.clamps_negative && extremum < 0 ? 0 : static_cast<Value>(extremum);
}

Value add_absolute_difference(Options options, Value a, Value b, Value c) {
  return c + (decode_integer(a, options.format) < decode_integer(b, options.format) ? b - a : a - b);
}

// dp4a if Options::variant is 0, dp2a.lo if it is 1, and dp2a.hi if it is 2.
std::uint32_t add_dot_product(Options options, std::uint32_t a, std::uint32_t b, std::uint32_t sum) {
  const bool has_bytes = options.variant == 0;
  const Format a_format =
      is_signed(options.format) ? (has_bytes ? Format::kS8 : Format::kS16) : (has_bytes ? Format::kU8 : Format::kU16);
  const Format b_format = is_signed(options.source_format) ? Format::kS8 : Format::kU8;
  if (options.variant == 2) b >>= 16;
  for (unsigned shift = 0; shift < 32; shift += count_bits(a_format), b >>= 8) {
    sum += static_cast<std::uint32_t>(extend_integer(a >> shift, a_format) * extend_integer(b, b_format));
  }
  return sum;
}

}  // namespace

Selection select_integer(Form& form) {
  const std::string_view opcode = form.opcode;
  if (!is_integer(form.options.format)) return {};
  if (opcode == "add" || opcode == "addc") return select_addition(form, false);
  if (opcode == "min" || opcode == "max") {
    form.options.variant = opcode == "max";
    if (form.is_pair || form.options.clamps_negative) return select_scalar<find_integer_extremum>(form);
    return opcode == "max" ? select_integer_vectors<kMaxIntegers, 2>(form)
                           : select_integer_vectors<kMinIntegers, 2>(form);
  }
  if (form.is_pair) return {};
  if (opcode == "sub" || opcode == "subc") return select_addition(form, true);
  if (opcode == "mul" || opcode == "mul24") return select_multiplication(form, false);
  if (opcode == "mad" || opcode == "madc" || opcode == "mad24") return select_multiplication(form, true);
  if (opcode == "neg") return select_modular_vectors<kNegateInteger, 1>(form);
  if (opcode == "abs") {
    const auto select = []<class T> -> Handler {
      if constexpr (std::is_signed_v<T>) return execute_vectors<kAbsoluteInteger, T, T>;
      return nullptr;
    };
    return {select_by_integer_type(form.options.format, select), "d", "d"};
  }
  if (opcode == "sad") return kScalar<add_absolute_difference>;
  if (opcode == "dp4a") return kScalar<add_dot_product>;
  if (opcode == "dp2a") {
    const auto half = form.take_one_of({"lo", "hi"});
    if (!half) return {};
    form.options.variant = static_cast<std::uint8_t>(1 + *half);
    return kScalar<add_dot_product>;
  }
  return {};
}

}  // namespace emulator::arithmetic
