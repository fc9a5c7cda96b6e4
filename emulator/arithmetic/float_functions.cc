// Floating-point div, rcp, sqrt, rsqrt, ex2, lg2, sin, cos and tanh. An approximate form is within the error that the
// PTX manual permits, but its last bits can differ from the GPU's.
#include <bit>
#include <cmath>
#include <numbers>

#include "emulator/arithmetic/float_values.h"
#include "emulator/arithmetic/float_vectors.h"
#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr auto kDivideFloats = [](auto a, auto b) { return a / b; };
constexpr auto kReciprocal = [](auto a) { return 1 / a; };

constexpr auto kSquareRoot = []<class V>(V a) -> V {
  if constexpr (sizeof(Element<V>) == 4) {
    return _mm256_sqrt_ps(a);
  } else {
    return _mm256_sqrt_pd(a);
  }
};

constexpr auto kReciprocalSquareRoot = [](auto a) { return 1 / kSquareRoot(a); };

// div.approx multiplies by the reciprocal of `b`, which is flushed to zero if it is subnormal.
constexpr auto kDivideApproximately = [](auto a, auto b) {
  return copy_float_sign(decltype(b){}, b) > 0x1p126F ? a * copy_float_sign(b, decltype(b){}) : a / b;
};

// 2^x is 2^n * e^t, where n is an integer and |t| <= ln(2) / 2. Seven terms of the Taylor series give e^t within 1 ulp.
constexpr auto kPowerOfTwo = [](Vector<float> x) {
  x = x > 129 ? 129 : x < -152 ? -152 : x;
  const auto n = cast_vector<std::int32_t>(_mm256_cvtps_epi32(x));
  const Vector<float> t = (x - __builtin_convertvector(n, Vector<float>)) * std::numbers::ln2_v<float>;
  Vector<float> series{};
#pragma GCC unroll 8
  for (const float factorial : {5040.0F, 720.0F, 120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F}) {
    series = kFusedMultiplyAdd(series, t, Vector<float>{} + 1 / factorial);
  }
  // Unlike 2^n, each of its two factors is a normal number.
  const auto make_power = [](auto exponent) {
    return cast_vector<float>(cast_vector<std::uint32_t>(exponent + 127) << 23);
  };
  return series * make_power(n >> 1) * make_power(n - (n >> 1));
};

// The GPU converts the angle to revolutions in single precision, rounding toward zero.
double reduce_angle(double radians) {
  const auto revolutions = encode_float(radians * static_cast<float>(std::numbers::inv_pi / 2),
                                        get_layout(Format::kF32), Rounding::kTowardZero);
  const double rounded = std::bit_cast<float>(static_cast<std::uint32_t>(revolutions));
  return std::copysign(2 * std::numbers::pi, rounded) * (std::fabs(rounded) - std::nearbyint(std::fabs(rounded)));
}

// The values of Options::variant for apply_unary_function.
enum class UnaryFunction : std::uint8_t { kEx2, kLg2, kSin, kCos, kTanh };

Value apply_unary_function(Options options, Value bits) {
  const double x = read_float(options, bits);
  switch (static_cast<UnaryFunction>(options.variant)) {
    case UnaryFunction::kEx2:
      return write_float(options, std::exp2(x));
    case UnaryFunction::kLg2:
      return write_float(options, std::log2(x));
    case UnaryFunction::kSin:
      return write_float(options, std::sin(reduce_angle(x)));
    case UnaryFunction::kCos:
      return write_float(options, std::cos(reduce_angle(x)));
    default:
      return write_float(options, std::tanh(x));
  }
}

Selection select_unary_function(Form& form, UnaryFunction function) {
  form.options.variant = static_cast<std::uint8_t>(function);
  return select_scalar<apply_unary_function>(form);
}

// rcp.approx.ftz.f64 if Options::variant is 0, and rsqrt.approx.ftz.f64 otherwise. They ignore the low word of the
// source, and clear that of the result.
Value approximate_high_word(Options options, Value bits) {
  constexpr Value kHighWord = 0xffffffff00000000;
  const double x = read_float(options, bits & kHighWord);
  const double result = 1 / (options.variant != 0 ? std::sqrt(x) : x);
  return (std::isnan(result) ? kDoubleLayout.canonical_nan() : write_float(options, result)) & kHighWord;
}

}  // namespace

Selection select_float_function(Form& form) {
  const std::string_view opcode = form.opcode;
  const Options options = form.options;
  if (!is_float(options.format)) return {};
  if (opcode == "div") {
    if (options.format == Format::kF32 && form.take("approx")) {
      return {apply_float_mode<execute_vectors<kWithCanonicalNans<kDivideApproximately>, float, float, float>>(options),
              "d", "dd"};
    }
    form.take("full");
    return select_float_vectors<kDivideFloats, 2>(form);
  }
  const bool is_root = opcode == "rsqrt";
  if (opcode == "rcp" || is_root) {
    if (form.take("approx") && options.format == Format::kF64 && options.flushes_subnormals) {
      form.options.variant = is_root;
      return kScalar<approximate_high_word>;
    }
    return is_root ? select_float_vectors<kReciprocalSquareRoot, 1>(form) : select_float_vectors<kReciprocal, 1>(form);
  }
  if (opcode == "sqrt") {
    form.take("approx");
    return select_float_vectors<kSquareRoot, 1>(form);
  }
  if (!form.take("approx")) return {};
  if (opcode == "ex2" && options.format == Format::kF32) {
    return {apply_float_mode<execute_vectors<kWithCanonicalNans<kPowerOfTwo>, float, float>>(options), "d", "d"};
  }
  if (opcode == "ex2") return select_unary_function(form, UnaryFunction::kEx2);
  if (opcode == "lg2") return select_unary_function(form, UnaryFunction::kLg2);
  if (opcode == "sin") return select_unary_function(form, UnaryFunction::kSin);
  if (opcode == "cos") return select_unary_function(form, UnaryFunction::kCos);
  if (opcode == "tanh") return select_unary_function(form, UnaryFunction::kTanh);
  return {};
}

}  // namespace emulator::arithmetic
