#include "emulator/ptx/constant_expression.h"

#include <bit>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

namespace emulator::ptx {
namespace {

Constant make_float_constant(double value) { return {Constant::kFloat64, std::bit_cast<std::uint64_t>(value)}; }
Constant make_bool_constant(bool value) { return {Constant::kSigned, value ? 1U : 0U}; }

// Converts all of `digits`. `format` is from_chars' base or chars_format.
template <typename T>
T convert_digits(const Lexer& lexer, std::string_view digits, auto format) {
  T value{};
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, format);
  if (error != std::errc() || end != digits.data() + digits.size()) lexer.throw_error("invalid numeric literal");
  return value;
}

Constant convert_literal(const Lexer& lexer) {
  std::string_view text = lexer.peek().text;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';  // In lower case.
  if (prefix == 'f') return {Constant::kFloat32, convert_digits<std::uint32_t>(lexer, text.substr(2), 16)};
  if (prefix == 'd') return {Constant::kFloat64, convert_digits<std::uint64_t>(lexer, text.substr(2), 16)};
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return make_float_constant(convert_digits<double>(lexer, text, std::chars_format::general));
  }
  const bool has_unsigned_suffix = text.ends_with('U');
  if (has_unsigned_suffix) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto bits = convert_digits<std::uint64_t>(lexer, text, base);
  return {has_unsigned_suffix || !std::in_range<std::int64_t>(bits) ? Constant::kUnsigned : Constant::kSigned, bits};
}

Constant parse_literal(Lexer& lexer) {
  if (!lexer.is_at(Token::kNumber)) lexer.throw_error("expected a number");
  const Constant value = convert_literal(lexer);
  lexer.advance();
  return value;
}

std::uint64_t require_integer(const Lexer& lexer, Constant value) {
  if (!value.is_integer()) lexer.throw_error("the preceding expression must be an integer");
  return value.bits;
}

Constant negate_constant(Constant value) {
  if (value.is_integer()) return {value.kind, 0 - value.bits};
  return {value.kind, value.bits ^ (std::uint64_t{1} << (value.kind == Constant::kFloat32 ? 31 : 63))};
}

Constant parse_unary_expression(Lexer& lexer) {
  if (lexer.is_at(Token::kNumber)) return parse_literal(lexer);
  const Lexer::NestingGuard guard(lexer);
  const auto parse_integer_operand = [&] { return require_integer(lexer, parse_unary_expression(lexer)); };
  if (lexer.accept("WARP_SZ")) return {Constant::kSigned, 32};
  if (lexer.accept("+")) return parse_unary_expression(lexer);
  if (lexer.accept("-")) return negate_constant(parse_unary_expression(lexer));
  if (lexer.accept("!")) return make_bool_constant(parse_integer_operand() == 0);
  if (lexer.accept("~")) return {Constant::kUnsigned, ~parse_integer_operand()};
  if (!lexer.accept("(")) lexer.throw_error("expected an operand");
  if (lexer.is_at(".s64") || lexer.is_at(".u64")) {
    const Constant::Kind kind = lexer.advance() == ".s64" ? Constant::kSigned : Constant::kUnsigned;
    lexer.expect(")");
    return {kind, parse_integer_operand()};
  }
  const Constant value = parse_constant(lexer);
  lexer.expect(")");
  return value;
}

// Returns 0 if `token` is not a binary operator. The precedences are those of C.
int get_precedence(const Token& token) {
  static constexpr std::pair<std::string_view, int> kPrecedences[] = {
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
      {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  if (token.kind != Token::kPunctuation || token.text == "," || token.text == ";") return 0;
  for (const auto& [text, precedence] : kPrecedences) {
    if (text == token.text) return precedence;
  }
  return 0;
}

// Returns nullopt if `operation` is not a comparison.
template <typename T>
std::optional<Constant> apply_comparison(std::string_view operation, T left, T right) {
  if (operation == "==") return make_bool_constant(left == right);
  if (operation == "!=") return make_bool_constant(left != right);
  if (operation == "<") return make_bool_constant(left < right);
  if (operation == ">") return make_bool_constant(left > right);
  if (operation == "<=") return make_bool_constant(left <= right);
  if (operation == ">=") return make_bool_constant(left >= right);
  return std::nullopt;
}

Constant apply_float_operator(const Lexer& lexer, std::string_view operation, double left, double right) {
  if (const auto result = apply_comparison(operation, left, right)) return *result;
  if (operation == "+") return make_float_constant(left + right);
  if (operation == "-") return make_float_constant(left - right);
  if (operation == "*") return make_float_constant(left * right);
  if (operation == "/") return make_float_constant(left / right);
  lexer.throw_error("the preceding operator requires integer operands");
}

Constant apply_integer_operator(const Lexer& lexer, std::string_view operation, Constant left, Constant right) {
  const bool is_signed = left.kind == Constant::kSigned && right.kind == Constant::kSigned;
  const Constant::Kind kind = is_signed ? Constant::kSigned : Constant::kUnsigned;
  const std::uint64_t a = left.bits;
  const std::uint64_t b = right.bits;
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  if (const auto result =
          is_signed ? apply_comparison(operation, signed_a, signed_b) : apply_comparison(operation, a, b)) {
    return *result;
  }
  if (operation == "||") return make_bool_constant(a != 0 || b != 0);
  if (operation == "&&") return make_bool_constant(a != 0 && b != 0);
  if (operation == "|") return {kind, a | b};
  if (operation == "^") return {kind, a ^ b};
  if (operation == "&") return {kind, a & b};
  if (operation == "+") return {kind, a + b};
  if (operation == "-") return {kind, a - b};
  if (operation == "*") return {kind, a * b};
  if (operation == "<<") return {left.kind, a << (b % 64)};
  if (operation == ">>") {
    return {left.kind,
            left.kind == Constant::kSigned ? static_cast<std::uint64_t>(signed_a >> (b % 64)) : a >> (b % 64)};
  }
  if (b == 0) lexer.throw_error("division by zero in the preceding expression");
  if (operation == "%") return {Constant::kSigned, a % b};  // PTX interprets both operands as unsigned.
  if (!is_signed) return {kind, a / b};
  return {kind, signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b)};
}

Constant parse_binary_expression(Lexer& lexer, int min_precedence) {
  Constant left = parse_unary_expression(lexer);
  for (int precedence = 0; (precedence = get_precedence(lexer.peek())) >= min_precedence;) {
    const std::string_view operation = lexer.advance();
    const Constant right = parse_binary_expression(lexer, precedence + 1);
    left = left.is_integer() && right.is_integer()
               ? apply_integer_operator(lexer, operation, left, right)
               : apply_float_operator(lexer, operation, left.to_double(), right.to_double());
  }
  return left;
}

}  // namespace

double Constant::to_double() const {
  if (kind == kSigned) return static_cast<double>(static_cast<std::int64_t>(bits));
  if (kind == kUnsigned) return static_cast<double>(bits);
  return kind == kFloat32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

Constant parse_constant(Lexer& lexer) {
  const Constant condition = parse_binary_expression(lexer, 1);
  if (!lexer.accept("?")) return condition;
  const Lexer::NestingGuard guard(lexer);
  const Constant if_true = parse_constant(lexer);
  lexer.expect(":");
  const Constant if_false = parse_constant(lexer);
  return require_integer(lexer, condition) != 0 ? if_true : if_false;
}

std::uint64_t parse_integer(Lexer& lexer) { return require_integer(lexer, parse_constant(lexer)); }

std::uint64_t parse_addend(Lexer& lexer) { return lexer.is_at("+") || lexer.is_at("-") ? parse_integer(lexer) : 0; }

std::uint32_t parse_uint32_literal(Lexer& lexer) {
  const std::uint64_t value = require_integer(lexer, parse_literal(lexer));
  if (value > std::numeric_limits<std::uint32_t>::max()) lexer.throw_error("the preceding integer exceeds 32 bits");
  return static_cast<std::uint32_t>(value);
}

}  // namespace emulator::ptx
