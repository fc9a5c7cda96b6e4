// Floating-point add, sub, mul, fma, mad, min, max, abs, neg, copysign and testp.
#include <bit>
#include <cmath>

#include "emulator/arithmetic/float_values.h"
#include "emulator/arithmetic/float_vectors.h"
#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr auto kAddFloats = [](auto a, auto b) { return a + b; };
constexpr auto kSubtractFloats = [](auto a, auto b) { return a - b; };
constexpr auto kMultiplyFloats = [](auto a, auto b) { return a * b; };

constexpr auto kCopySign = [](auto sign, auto magnitude) { return copy_float_sign(sign, magnitude); };

// abs and neg are additions on the GPU, which make a NaN quiet and keep its sign.
template <bool IsNegation>
constexpr auto kChangeFloatSign = []<class V>(V a) {
  const V result = IsNegation ? -a : copy_float_sign(V{}, a);
  return sizeof(Element<V>) == 4 ? result : a == a ? result : a + a;  // NOLINT(misc-redundant-expression)
};

// Ignores a NaN unless both sources are NaN, and orders -0 before +0.
template <bool IsMax>
constexpr auto kFloatExtremum = []<class V>(V a, V b) {
  const auto equal_result = IsMax ? get_float_bits(a) & get_float_bits(b) : get_float_bits(a) | get_float_bits(b);
  const V extremum = a == b ? cast_vector<Element<V>>(equal_result) : (IsMax ? a > b : a < b) ? a : b;
  return b == b ? extremum : a;  // NOLINT(misc-redundant-expression)
};

// For 16-bit sources, a sum or a product that is rounded to double and then to 16 bits is correctly rounded.
template <auto Function>
Value apply_in_double(Options options, Value a, Value b) {
  return write_float(options, Function(read_float(options, a), read_float(options, b)));
}

// The product of 16-bit sources is exact. The sum is rounded to odd, so that rounding it again is correct.
Value multiply_add_halves(Options options, Value a, Value b, Value c) {
  const double product = read_float(options, a) * read_float(options, b);
  const double addend = read_float(options, c);
  double sum = product + addend;
  const double rounded_addend = sum - product;
  const double error = (product - (sum - rounded_addend)) + (addend - rounded_addend);
  if (std::isfinite(sum) && error != 0 && std::bit_cast<Value>(sum) % 2 == 0) {
    sum = std::nextafter(sum, std::copysign(HUGE_VAL, error));
  }
  return write_float(options, sum);
}

// min if Options::variant is 0, and max otherwise.
Value find_float_extremum(Options options, Value a, Value b) {
  Vector<double> x{read_float(options, a)};
  Vector<double> y{read_float(options, b)};
  if (options.propagates_nan && std::isunordered(x[0], y[0])) return write_float(options, NAN);
  if (options.combines_signs) {
    x[0] = std::fabs(x[0]);
    y[0] = std::fabs(y[0]);
  }
  const double extremum = (options.variant != 0 ? kFloatExtremum<true>(x, y) : kFloatExtremum<false>(x, y))[0];
  const bool is_negated = options.combines_signs && ((a ^ b) & get_layout(options.format).sign_bit()) != 0;
  return write_float(options, is_negated ? -extremum : extremum);
}

// abs if Options::variant is 0, and neg otherwise.
Value change_float_sign(Options options, Value bits) {
  const double value = read_float(options, bits);
  return write_float(options, options.variant == 0 ? std::fabs(value) : -value);
}

// testp. Bit i of Options::variant accepts class i of: zero, subnormal, normal, infinite and NaN.
bool test_float_class(Options options, Value bits) {
  const FloatLayout layout = get_layout(options.format);
  const Value magnitude = bits & (layout.sign_bit() - 1);
  const int float_class = (magnitude > 0) + (magnitude >= layout.min_normal()) + (magnitude > layout.max_finite()) +
                          (magnitude > layout.max_finite() + 1);
  return (options.variant >> float_class & 1) != 0;
}

Selection select_testp(Form& form) {
  const auto test = form.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!test) return {};
  constexpr std::uint8_t kAcceptedClasses[] = {0b00111, 0b01000, 0b01111, 0b10000, 0b00101, 0b00010};
  form.options.variant = kAcceptedClasses[*test];
  return kScalar<test_float_class>;
}

template <auto Function>
Selection select_binary_float(const Form& form, bool is_half) {
  return is_half ? select_scalar<apply_in_double<Function>>(form) : select_float_vectors<Function, 2>(form);
}

}  // namespace

Selection select_float(Form& form) {
  const std::string_view opcode = form.opcode;
  const Options options = form.options;
  const bool is_half = options.format == Format::kF16 || options.format == Format::kBf16;
  if (!is_half && options.format != Format::kF32 && options.format != Format::kF64) return {};
  if (opcode == "add") return select_binary_float<kAddFloats>(form, is_half);
  if (opcode == "sub") return select_binary_float<kSubtractFloats>(form, is_half);
  if (opcode == "mul") return select_binary_float<kMultiplyFloats>(form, is_half);
  if (opcode == "fma" || opcode == "mad") {
    return is_half ? select_scalar<multiply_add_halves>(form) : select_float_vectors<kFusedMultiplyAdd, 3>(form);
  }
  // MXCSR flushes only the operands of arithmetic, and the following instructions copy a source.
  const bool is_scalar = is_half || options.flushes_subnormals || options.propagates_nan || options.combines_signs;
  if (opcode == "min" || opcode == "max") {
    form.options.variant = opcode == "max";
    if (is_scalar) return select_scalar<find_float_extremum>(form);
    return opcode == "max" ? select_float_vectors<kFloatExtremum<true>, 2>(form)
                           : select_float_vectors<kFloatExtremum<false>, 2>(form);
  }
  if (opcode == "abs" || opcode == "neg") {
    form.options.variant = opcode == "neg";
    if (is_scalar) return select_scalar<change_float_sign>(form);
    return opcode == "neg" ? select_float_vectors<kChangeFloatSign<true>, 1>(form)
                           : select_float_vectors<kChangeFloatSign<false>, 1>(form);
  }
  if (opcode == "copysign" && !is_half) {
    return {options.format == Format::kF32 ? execute_vectors<kCopySign, float, float, float>
                                           : execute_vectors<kCopySign, double, double, double>,
            "d", "dd"};
  }
  if (opcode == "testp") return select_testp(form);
  return {};
}

}  // namespace emulator::arithmetic
