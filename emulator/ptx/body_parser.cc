#include <algorithm>
#include <tuple>

#include "emulator/ptx/constant_expression.h"
#include "emulator/ptx/declarations.h"
#include "emulator/ptx/lexer.h"
#include "emulator/ptx/parser.h"

namespace emulator::ptx {
namespace {

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : lexer_(text) {}

  Body parse() && {
    lexer_.expect("{");
    parse_scope(0);
    lexer_.expect(Token::kEnd);
    return std::move(body_);
  }

 private:
  using SourcePosition = std::tuple<unsigned, unsigned, unsigned>;  // File, line and column.

  // Consumes the rest of a block, after its opening brace.
  void parse_scope(std::uint32_t parent) {
    const Lexer::NestingGuard guard(lexer_);
    const auto scope = static_cast<std::uint32_t>(body_.scopes.size());
    body_.scopes.emplace_back().parent = parent;
    while (!lexer_.accept("}")) {
      if (lexer_.is_at(Token::kDirective)) {
        parse_directive(scope);
      } else if (lexer_.accept("{")) {
        parse_scope(scope);
      } else if (!lexer_.accept(";")) {
        parse_statement(scope);
      }
    }
  }

  void parse_directive(std::uint32_t scope) {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else {
      parse_variables(lexer_, parse_linkage(lexer_), body_.scopes[scope].variables);
    }
  }

  SourcePosition parse_source_position() {
    return {parse_uint32_literal(lexer_), parse_uint32_literal(lexer_), parse_uint32_literal(lexer_)};
  }

  void parse_location() {
    const SourcePosition position = parse_source_position();
    std::optional<std::uint32_t> caller;
    while (lexer_.accept(",")) {
      if (lexer_.accept("function_name")) {
        lexer_.expect(Token::kName);
        parse_addend(lexer_);
      } else {
        lexer_.expect("inlined_at");
        const SourcePosition call_position = parse_source_position();
        const auto latest = latest_locations_.find(call_position);
        caller = latest != latest_locations_.end() ? latest->second : record_location(call_position, std::nullopt);
      }
    }
    location_ = record_location(position, caller);
  }

  // Returns the location's index. Reuses the latest location at `position` if that has the same `caller`.
  std::uint32_t record_location(const SourcePosition& position, std::optional<std::uint32_t> caller) {
    const auto [latest, is_new] = latest_locations_.try_emplace(position);
    if (is_new || body_.locations[latest->second].inlined_at != caller) {
      latest->second = static_cast<std::uint32_t>(body_.locations.size());
      body_.locations.push_back({std::get<0>(position), std::get<1>(position), caller});
    }
    return latest->second;
  }

  // Consumes a label or an instruction.
  void parse_statement(std::uint32_t scope) {
    std::optional<Operand> guard;
    if (lexer_.accept("@")) {
      const bool is_negated = lexer_.accept("!");
      guard = Operand{Operand::kName, lexer_.expect(Token::kName), 0, is_negated, {}};
    }
    const std::string_view name = lexer_.expect(Token::kName);
    if (!guard && lexer_.accept(":")) {
      parse_label_target(name, body_.scopes[scope]);
      return;
    }
    Instruction& instruction = body_.instructions.emplace_back();
    instruction.guard = std::move(guard);
    instruction.scope = scope;
    instruction.location = location_;
    parse_mnemonic(name, instruction);
    is_in_call_ = instruction.opcode == "call";
    instruction.operands = parse_operands(";");
  }

  void parse_label_target(std::string_view label, Scope& scope) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else if (lexer_.accept(".branchtargets")) {
      do {
        scope.branch_targets[label].push_back(lexer_.expect(Token::kName));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    } else if (!scope.labels.emplace(label, body_.instructions.size()).second) {
      lexer_.throw_error("duplicate label " + std::string(label));
    }
  }

  // Splits `name` at its dots, and consumes any further modifiers that whitespace separates from it.
  void parse_mnemonic(std::string_view name, Instruction& instruction) {
    instruction.text = name;
    instruction.opcode = name.substr(0, name.find('.'));
    instruction.modifiers.reserve(static_cast<std::size_t>(std::ranges::count(name, '.')));
    for (std::size_t dot = instruction.opcode.size(); dot < name.size();) {
      const std::size_t end = std::min(name.find('.', dot + 1), name.size());
      instruction.modifiers.push_back(name.substr(dot + 1, end - dot - 1));
      dot = end;
    }
    while (lexer_.is_at(Token::kDirective)) {
      const std::string_view modifier = lexer_.advance();
      instruction.modifiers.push_back(modifier.substr(1));
      instruction.text = {name.begin(), modifier.end()};
    }
  }

  // Consumes comma-separated operands and `terminator`.
  std::vector<Operand> parse_operands(std::string_view terminator) {
    const Lexer::NestingGuard guard(lexer_);
    std::vector<Operand> operands;
    if (lexer_.accept(terminator)) return operands;
    operands.reserve(3);
    do {
      Operand operand = parse_operand();
      if (lexer_.accept("|")) operand = {Operand::kPair, {}, 0, false, {operand, parse_operand()}};
      operands.push_back(std::move(operand));
    } while (lexer_.accept(","));
    lexer_.expect(terminator);
    return operands;
  }

  Operand parse_operand() {
    if (is_at_symbol(lexer_)) return parse_named_operand();
    if (lexer_.accept("[")) return parse_address();
    if (lexer_.accept("{")) return {Operand::kVector, {}, 0, false, parse_operands("}")};
    if (is_in_call_ && lexer_.accept("(")) return {Operand::kList, {}, 0, false, parse_operands(")")};
    if (Lexer lookahead = lexer_; (lookahead.accept("!") || lookahead.accept("-")) && is_at_symbol(lookahead)) {
      lexer_ = lookahead;
      return {Operand::kName, lexer_.advance(), 0, true, {}};
    }
    const Constant value = parse_constant(lexer_);
    if (value.is_integer()) return {Operand::kInteger, {}, value.bits, false, {}};
    return {value.kind == Constant::kFloat32 ? Operand::kFloat32 : Operand::kFloat64, {}, value.bits, false, {}};
  }

  Operand parse_named_operand() {
    if (lexer_.accept("_")) return {};
    const std::string_view name = lexer_.advance();
    if (!lexer_.accept("[")) return {Operand::kName, name, parse_addend(lexer_), false, {}};
    std::vector<Operand> indices = parse_operands("]");
    if (indices.size() != 1) lexer_.throw_error("the preceding array element must have one index");
    return {Operand::kElement, name, 0, false, std::move(indices)};
  }

  // Consumes the rest of an address, after its opening bracket.
  Operand parse_address() {
    Operand address;
    address.kind = Operand::kAddress;
    if (is_at_symbol(lexer_)) address.name = lexer_.advance();
    address.value = address.name.empty() ? parse_integer(lexer_) : parse_addend(lexer_);
    if (lexer_.accept(",")) {
      address.elements = parse_operands("]");
    } else {
      lexer_.expect("]");
    }
    return address;
  }

  Lexer lexer_;
  Body body_;
  std::map<SourcePosition, std::uint32_t> latest_locations_;
  std::optional<std::uint32_t> location_;
  bool is_in_call_ = false;  // Whether a parenthesis opens an argument list instead of a constant expression.
};

}  // namespace

Body parse_body(std::string_view text) { return BodyParser(text).parse(); }

}  // namespace emulator::ptx
