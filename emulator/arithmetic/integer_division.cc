// Integer div and rem. As on the GPU, a divisor of zero gives a result with all bits set, and overflow wraps.
#include <cstdint>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

// Returns four of the 32-bit elements of `words` as doubles.
template <int Half, class V>
Vector<double> convert_words_to_doubles(V words) {
  if constexpr (std::is_signed_v<Element<V>>) {
    return _mm256_cvtepi32_pd(_mm256_extracti128_si256(cast_vector(words), Half));
  } else {
    return convert_words_to_doubles<Half>(cast_vector<std::int32_t>(words ^ 0x80000000)) + 0x1p31;
  }
}

// Divides 32-bit integers. Their quotient in double never rounds across an integer, and cannot trap.
template <bool IsRemainder>
constexpr auto kDivideWords = [](auto dividend, auto divisor) {
  const auto divide = [&]<int Half> {
    const auto quotient = convert_words_to_doubles<Half>(dividend) / convert_words_to_doubles<Half>(divisor);
    // The addition leaves the integer, in two's complement, in the low bits of the fraction.
    return cast_vector<std::uint64_t>(_mm256_round_pd(quotient, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC) + 0x1.8p52);
  };
  auto result = narrow_vectors(divide.template operator()<0>(), divide.template operator()<1>());
  if (IsRemainder) result = cast_vector<std::uint32_t>(dividend) - result * cast_vector<std::uint32_t>(divisor);
  return result | cast_vector<std::uint32_t>(divisor == 0);
};

// Divides 16-bit and 64-bit integers. Options::variant is 1 for the remainder.
Value divide_integers(Options options, Value dividend, Value divisor) {
  const bool is_remainder = options.variant != 0;
  if (divisor == 0) return ~Value{0};
  if (!is_signed(options.format)) return is_remainder ? dividend % divisor : dividend / divisor;
  if (divisor == ~Value{0}) return is_remainder ? 0 : -dividend;  // The host traps on overflow.
  const auto a = static_cast<std::int64_t>(dividend);
  const auto b = static_cast<std::int64_t>(divisor);
  return static_cast<Value>(is_remainder ? a % b : a / b);
}

template <bool IsRemainder>
Selection select_quotient_or_remainder(Form& form) {
  form.options.variant = IsRemainder;
  const auto select = [&]<class T> -> Handler {
    if constexpr (sizeof(T) == 4) return execute_vectors<kDivideWords<IsRemainder>, T, T, T>;
    return select_specialized<divide_integers, Format::kU64, Format::kS64>(form.options.format).handler;
  };
  return {select_by_integer_type(form.options.format, select), "d", "ss"};
}

}  // namespace

Selection select_integer_division(Form& form) {
  if (form.is_pair) return {};
  if (form.opcode == "div") return select_quotient_or_remainder<false>(form);
  if (form.opcode == "rem") return select_quotient_or_remainder<true>(form);
  return {};
}

}  // namespace emulator::arithmetic
