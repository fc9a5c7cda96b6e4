// and, or, xor, not, cnot, lop3, shl, shr and shf.
#include <utility>

#include "emulator/arithmetic/form.h"
#include "emulator/arithmetic/scalar_handler.h"
#include "emulator/arithmetic/vector_handler.h"

namespace emulator::arithmetic {
namespace {

constexpr auto kAnd = [](auto a, auto b) { return a & b; };
constexpr auto kOr = [](auto a, auto b) { return a | b; };
constexpr auto kXor = [](auto a, auto b) { return a ^ b; };
constexpr auto kNot = [](auto a) { return ~a; };

template <auto Function, std::size_t... Indices>
void combine_predicates(Operands operands, LaneMask lanes, const Instruction& /*instruction*/, Warp& /*warp*/) {
  write_predicate(operands.get<LaneMask>(0), lanes, Function(*operands.get<LaneMask>(Indices)...));
}

// Indices are those of the sources among the operands.
template <auto Function, std::size_t... Indices>
Selection select_boolean(const Form& form, Dataflow predicate_dataflow) {
  if (form.options.format == Format::kPredicate) {
    return {combine_predicates<Function, Indices...>, "p", {"pp", sizeof...(Indices)}, predicate_dataflow};
  }
  return select_modular_vectors<Function, sizeof...(Indices)>(form).with_dataflow(Dataflow::kBitwise);
}

Value negate_logically(Options /*options*/, Value value) { return value == 0; }

// Bit 4a + 2b + c of `table` is the result for the bits a, b and c.
constexpr auto kApplyTruthTable = [](auto a, auto b, auto c, auto table) {
  const auto get_entry = [&](int index) { return -(table >> index & 1); };
  const auto select = [](auto condition, auto if_set, auto if_clear) {
    return (condition & if_set) | (~condition & if_clear);
  };
  const auto apply_b_c = [&](int first) {
    return select(b, select(c, get_entry(first + 3), get_entry(first + 2)),
                  select(c, get_entry(first + 1), get_entry(first)));
  };
  return select(a, apply_b_c(4), apply_b_c(0));
};

// lop3.or if Options::variant is 0, and lop3.and otherwise.
std::pair<std::uint32_t, bool> apply_truth_table(Options options, std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                                 std::uint32_t table, bool predicate) {
  const std::uint32_t result = kApplyTruthTable(a, b, c, table);
  return {result, options.variant == 0 ? result != 0 || predicate : result != 0 && predicate};
}

Selection select_lop3(Form& form) {
  if (const auto boolean_operator = form.take_one_of({"or", "and"})) {
    form.options.variant = *boolean_operator;
    return kScalar<apply_truth_table>.with_dataflow(Dataflow::kBitwise);
  }
  return {get_uniform_handler<kApplyTruthTable, 4, std::uint32_t, std::uint32_t>(), "u", "uuuu", Dataflow::kBitwise};
}

constexpr auto kShiftLeft = [](auto value, auto count) { return shift_left(value, count); };
constexpr auto kShiftRight = [](auto value, auto count) { return shift_right(value, count); };

template <bool IsLeft, bool IsClamped>
constexpr auto kFunnelShift = [](auto low, auto high, auto count) {
  count = IsClamped ? (count < 32 ? count : 32) : count & 31;
  if (IsLeft) count = 32 - count;
  return shift_right(low, count) | shift_left(high, 32 - count);
};

template <bool IsLeft>
Selection select_funnel_shift(bool is_clamped) {
  return {is_clamped ? get_uniform_handler<kFunnelShift<IsLeft, true>, 3, std::uint32_t, std::uint32_t>()
                     : get_uniform_handler<kFunnelShift<IsLeft, false>, 3, std::uint32_t, std::uint32_t>(),
          "u", "uuu", Dataflow::kBitwise};
}

}  // namespace

Selection select_logic(Form& form) {
  const std::string_view opcode = form.opcode;
  const Format format = form.options.format;
  if (form.is_pair) return {};
  if (opcode == "and") return select_boolean<kAnd, 1, 2>(form, Dataflow::kAnd);
  if (opcode == "or") return select_boolean<kOr, 1, 2>(form, Dataflow::kOr);
  if (opcode == "xor") return select_boolean<kXor, 1, 2>(form, Dataflow::kArithmetic);
  if (opcode == "not") return select_boolean<kNot, 1>(form, Dataflow::kArithmetic);
  if (opcode == "cnot") return kScalar<negate_logically>;
  if (opcode == "lop3") return select_lop3(form);
  if (opcode == "shl") {
    const auto select = []<class T> -> Handler {
      return execute_vectors<kShiftLeft, WrittenType<T>, Word<T>, std::uint32_t>;
    };
    return {select_by_integer_type(format, select), "d", "du", Dataflow::kBitwise};
  }
  if (opcode == "shr") {
    const auto select = []<class T> -> Handler { return execute_vectors<kShiftRight, T, T, std::uint32_t>; };
    return {select_by_integer_type(format, select), "d", "du", Dataflow::kBitwise};
  }
  if (opcode == "shf") {
    const auto is_left = form.take_one_of({"r", "l"});
    const auto is_clamped = form.take_one_of({"wrap", "clamp"});
    if (!is_left || !is_clamped) return {};
    return *is_left != 0 ? select_funnel_shift<true>(*is_clamped != 0) : select_funnel_shift<false>(*is_clamped != 0);
  }
  return {};
}

}  // namespace emulator::arithmetic
