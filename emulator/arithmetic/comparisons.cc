// setp and set.
#include "emulator/arithmetic/comparisons.h"

#include <utility>

#include "emulator/arithmetic/float_values.h"
#include "emulator/arithmetic/float_vectors.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr Relations kAllRelations = kLess | kEqual | kGreater | kUnordered;

// setp with one destination and no Boolean operator.
template <class T, Relations Accepted>
[[gnu::flatten]] void compare_vectors(Operands operands, LaneMask lanes, const Instruction& instruction,
                                      Warp& /*warp*/) {
  constexpr unsigned kBytes = sizeof(Word<T>);
  const void* first = operands.get<void>(1);
  const void* second = operands.get<void>(2);
  LaneMask results = 0;
#pragma GCC unroll 8
  for (unsigned i = 0; i < kBytes; ++i) {
    const auto a = read_vector<T, kBytes>(first, i);
    const auto b = read_vector<T, kBytes>(second, i);
    decltype(a < b) is_true;
    if constexpr (Accepted == kLess) is_true = a < b;
    if constexpr (Accepted == kEqual) is_true = a == b;
    if constexpr (Accepted == (kLess | kEqual)) is_true = a <= b;
    if constexpr (Accepted == (kLess | kGreater)) is_true = (a < b) | (a > b);
    if constexpr (Accepted == (kLess | kEqual | kGreater)) is_true = (a < b) | (a >= b);
    const int bits = kBytes == 4 ? _mm256_movemask_ps(cast_vector<float>(is_true))
                                 : _mm256_movemask_pd(cast_vector<double>(is_true));
    results |= static_cast<LaneMask>(bits) << (i * kLanes / kBytes);
  }
  write_predicate(operands.get<LaneMask>(0), lanes, results ^ -LaneMask{get_options(instruction).is_inverted});
}

template <class T>
Handler select_float_comparison(Options options, Relations accepted) {
  switch (accepted) {
    case kLess:
      return apply_float_mode<compare_vectors<T, kLess>>(options);
    case kEqual:
      return apply_float_mode<compare_vectors<T, kEqual>>(options);
    case kLess | kEqual:
      return apply_float_mode<compare_vectors<T, kLess | kEqual>>(options);
    case kLess | kGreater:
      return apply_float_mode<compare_vectors<T, kLess | kGreater>>(options);
    default:
      return apply_float_mode<compare_vectors<T, kLess | kEqual | kGreater>>(options);
  }
}

// Reduces the comparison to one that compare_vectors has, by inverting its result and swapping its sources.
Selection select_vector_comparison(Form& form, Relations accepted) {
  const Format format = form.options.format;
  if (is_integer(format)) {
    accepted &= kLess | kEqual | kGreater;
    if (!std::has_single_bit(accepted)) accepted |= kUnordered;
  }
  if ((accepted & kUnordered) != 0) {
    accepted ^= kAllRelations;
    form.options.is_inverted = true;
  }
  if ((accepted & (kLess | kGreater)) == kGreater) {
    accepted ^= kLess | kGreater;
    std::swap(form.sources[0], form.sources[1]);
  }
  if (format == Format::kF32) return {select_float_comparison<float>(form.options, accepted), "p", "dd"};
  if (format == Format::kF64) return {select_float_comparison<double>(form.options, accepted), "p", "dd"};
  const auto select = [&]<class T> -> Handler {
    if (accepted == kEqual) return compare_vectors<std::make_unsigned_t<T>, kEqual>;
    return accepted == kLess ? compare_vectors<T, kLess> : nullptr;
  };
  return {select_by_integer_type(format, select), "p", "dd"};
}

// In the scalar handlers, the low four bits of Options::variant are the Relations, and the next two the Boolean
// operator.
[[gnu::noinline]] bool compare_scalars(Options options, Value a, Value b) {
  const Format format = options.source_format;
  const Relations relation = is_integer(format) ? find_relation(decode_integer(a, format), decode_integer(b, format))
                                                : find_relation(read_float(options, a), read_float(options, b));
  return (options.variant & relation) != 0;
}

bool apply_boolean_operator(Options options, bool a, bool b) {
  const int boolean_operator = options.variant >> 4;
  if (boolean_operator == 0) return a && b;
  return boolean_operator == 1 ? a || b : a != b;
}

std::pair<bool, bool> set_predicates(Options options, Value a, Value b, bool c) {
  const bool result = compare_scalars(options, a, b);
  return {apply_boolean_operator(options, result, c), apply_boolean_operator(options, !result, c)};
}

std::pair<bool, bool> set_predicates_from_pairs(Options options, std::uint32_t a, std::uint32_t b, bool c) {
  return {apply_boolean_operator(options, compare_scalars(options, a, b), c),
          apply_boolean_operator(options, compare_scalars(options, a >> 16, b >> 16), c)};
}

Value set_value(Options options, Value a, Value b, bool c) {
  if (!apply_boolean_operator(options, compare_scalars(options, a, b), c)) return 0;
  return is_integer(options.format) ? ~Value{0} : write_float(options, 1);
}

std::uint32_t set_pair(Options options, std::uint32_t a, std::uint32_t b, bool c) {
  return static_cast<std::uint32_t>((set_value(options, a, b, c) & 0xffff) | set_value(options, a >> 16, b >> 16, c)
                                                                                 << 16);
}

}  // namespace

std::optional<Relations> take_comparison(Form& form) {
  // The index of an operator is its Relations minus 1.
  auto index =
      form.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (!index) index = form.take_one_of({"lo", "eq", "ls", "hi", "ne", "hs"});
  if (!index) return std::nullopt;
  return static_cast<Relations>(*index + 1);
}

Selection select_comparison(Form& form) {
  const bool sets_predicates = form.opcode == "setp";
  if (!sets_predicates && form.opcode != "set") return {};
  const auto accepted = take_comparison(form);
  const Format format = form.options.source_format;
  if (!accepted || form.sources.size() < 2 || (form.is_source_pair && !is_float(format))) return {};
  const auto boolean_operator = form.take_one_of({"and", "or", "xor"});
  const bool is_vectorized = is_integer(format) || format == Format::kF32 || format == Format::kF64;
  if (sets_predicates && !boolean_operator && form.destinations.size() == 1 && is_vectorized) {
    return select_vector_comparison(form, *accepted);
  }
  form.options.variant = static_cast<std::uint8_t>(*accepted | boolean_operator.value_or(0) << 4);
  if (!boolean_operator) form.add_literal_source(1);
  if (!sets_predicates) return form.is_source_pair ? kScalar<set_pair> : kScalar<set_value>;
  if (form.destinations.size() == 1) form.add_sink();
  return form.is_source_pair ? kScalar<set_predicates_from_pairs> : kScalar<set_predicates>;
}

}  // namespace emulator::arithmetic
