#include "emulator/ptx/declarations.h"

#include <bit>
#include <span>

#include "emulator/ptx/constant_expression.h"

namespace emulator::ptx {
namespace {

constexpr std::size_t kMaxVariableBytes = std::size_t{1} << 40;
constexpr std::uint32_t kMaxRegisterCount = 1 << 24;

std::optional<StateSpace> accept_state_space(Lexer& lexer) {
  if (lexer.accept(".reg")) return StateSpace::kRegister;
  if (lexer.accept(".param")) return StateSpace::kParameter;
  if (lexer.accept(".global") || lexer.accept(".tex")) return StateSpace::kGlobal;
  if (lexer.accept(".shared")) return StateSpace::kShared;
  if (lexer.accept(".local")) return StateSpace::kLocal;
  if (lexer.accept(".const")) return StateSpace::kConstant;
  return std::nullopt;
}

// Consumes the directives that precede the names of a declaration. The result's `bytes` is that of one array element.
Variable parse_specifiers(Lexer& lexer) {
  Variable variable;
  std::optional<StateSpace> space;
  std::optional<Type> type;
  std::optional<std::uint32_t> alignment;
  while (lexer.is_at(Token::kDirective)) {
    if (const std::optional<StateSpace> accepted = accept_state_space(lexer)) {
      space = accepted;
    } else if (lexer.accept(".align")) {
      alignment = parse_uint32_literal(lexer);
      if (!std::has_single_bit(*alignment)) lexer.throw_error("the preceding alignment must be a power of two");
    } else if (lexer.is_at(".attribute")) {
      variable.is_managed |= parse_attribute_list(lexer);
    } else if (lexer.accept(".ptr")) {  // The state space and alignment that follow are those of the pointee.
      accept_state_space(lexer);
      if (lexer.accept(".align")) parse_uint32_literal(lexer);
    } else if (lexer.is_at(".v2") || lexer.is_at(".v4") || lexer.is_at(".v8")) {
      variable.vector_length = static_cast<std::uint8_t>(lexer.advance().back() - '0');
    } else {
      type = parse_type(lexer.peek().text.substr(1));
      if (!type) lexer.throw_error("unknown directive");
      lexer.advance();
    }
  }
  if (!space || !type) lexer.throw_error("expected a declaration with a state space and a type");
  variable.space = *space;
  variable.type = *type;
  variable.bytes = std::size_t{type->bytes()} * variable.vector_length;
  variable.alignment = alignment.value_or(variable.bytes);
  return variable;
}

// Returns the bit pattern of `value` as an element of `type`.
std::uint64_t encode_element(Constant value, Type type) {
  if (type.kind == Type::kBfloat) return std::bit_cast<std::uint16_t>(static_cast<__bf16>(value.to_double()));
  if (value.is_integer() && type.kind != Type::kFloat) return value.bits;
  if (type.bits == 16) return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value.to_double()));
  if (value.kind == (type.bits == 32 ? Constant::kFloat32 : Constant::kFloat64)) return value.bits;
  if (type.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value.to_double()));
  return std::bit_cast<std::uint64_t>(value.to_double());
}

// Consumes `symbol + addend` or `generic(symbol) + addend`.
void parse_symbol_address(Lexer& lexer, InitialValue& element) {
  element.symbol = lexer.advance();
  element.is_generic = element.symbol == "generic" && lexer.accept("(");
  if (element.is_generic) {
    element.symbol = lexer.expect(Token::kName);
    lexer.expect(")");
  }
  element.value = parse_addend(lexer);
}

// Consumes the rest of `mask(expression)`, after the opening parenthesis.
void parse_masked_byte(Lexer& lexer, std::uint64_t mask, InitialValue& element) {
  const int shift = std::countr_zero(mask) % 64;
  if (shift % 8 != 0 || mask >> shift != 0xFF) lexer.throw_error("the preceding mask must select one byte");
  if (is_at_symbol(lexer)) {
    parse_symbol_address(lexer, element);
    element.symbol_shift = static_cast<std::uint8_t>(shift);
  } else {
    element.value = (parse_integer(lexer) & mask) >> shift;
  }
  lexer.expect(")");
}

// Omits zeros and merges adjacent integers, because nvcc emits large tables byte by byte.
void append_integer(std::vector<InitialValue>& values, InitialValue element) {
  element.value &= ~std::uint64_t{0} >> (64 - 8 * element.bytes);
  if (element.value == 0) return;
  if (values.empty() || !values.back().symbol.empty() || element.offset + element.bytes > values.back().offset + 8) {
    values.push_back(element);
    return;
  }
  InitialValue& previous = values.back();
  previous.value |= element.value << (8 * (element.offset - previous.offset));
  previous.bytes = static_cast<std::uint8_t>(element.offset + element.bytes - previous.offset);
}

void parse_scalar_initializer(Lexer& lexer, std::size_t offset, Variable& variable) {
  InitialValue element;
  element.offset = offset;
  element.bytes = static_cast<std::uint8_t>(std::min(variable.type.bytes(), 8U));
  if (is_at_symbol(lexer)) {
    parse_symbol_address(lexer, element);
  } else if (const Constant value = parse_constant(lexer); lexer.accept("(")) {
    parse_masked_byte(lexer, value.bits, element);
  } else {
    element.value = encode_element(value, variable.type);
  }
  if (element.symbol.empty()) {
    append_integer(variable.initial_values, element);
  } else {
    variable.initial_values.push_back(element);
  }
}

// Consumes the initializer of the subobject at `offset`, and returns its size up to the last initialized element.
// `sizes` has the size of that subobject, then of its elements, and so on down to a scalar.
std::size_t parse_initializer(Lexer& lexer, std::span<const std::size_t> sizes, std::size_t offset,
                              Variable& variable) {
  if (sizes.size() == 1) {
    parse_scalar_initializer(lexer, offset, variable);
    return sizes[0];
  }
  const Lexer::NestingGuard guard(lexer);
  std::size_t initialized_bytes = 0;
  lexer.expect("{");
  for (; !lexer.accept("}"); initialized_bytes += sizes[1]) {
    if (initialized_bytes != 0) lexer.expect(",");
    if (initialized_bytes + sizes[1] > sizes[0]) lexer.throw_error("the initializer has more elements than the array");
    parse_initializer(lexer, sizes.subspan(1), offset + initialized_bytes, variable);
  }
  return initialized_bytes;
}

// Consumes any array dimensions. Returns the sizes that parse_initializer takes; the first is 0 if unspecified.
std::vector<std::size_t> parse_dimensions(Lexer& lexer, const Variable& element) {
  std::vector<std::size_t> sizes;
  while (lexer.accept("[")) {
    sizes.push_back(lexer.is_at("]") ? 0 : parse_integer(lexer));
    if (sizes.size() > 1 && sizes.back() == 0) lexer.throw_error("only the first array dimension may be empty");
    lexer.expect("]");
  }
  if (element.vector_length > 1) sizes.push_back(element.vector_length);
  sizes.push_back(element.type.bytes());
  for (std::size_t index = sizes.size() - 1; index-- > 0;) {
    if (sizes[index] > kMaxVariableBytes / sizes[index + 1]) lexer.throw_error("the preceding array exceeds 1 TiB");
    sizes[index] *= sizes[index + 1];
  }
  return sizes;
}

// Consumes a name with its register count, dimensions and initializer. `variable` has the specifiers.
Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.expect(Token::kName);
  if (lexer.accept("<")) {
    variable.register_count = parse_uint32_literal(lexer);
    if (variable.register_count > kMaxRegisterCount) lexer.throw_error("the preceding register count exceeds 2^24");
    lexer.expect(">");
  }
  std::vector<std::size_t> sizes = parse_dimensions(lexer, variable);
  variable.bytes = sizes[0];
  if (!lexer.accept("=")) return variable;
  if (variable.type.kind == Type::kOther && sizes.size() == 1 && lexer.is_at("{")) {
    lexer.skip_block();  // The named fields of a .texref, .samplerref or .surfref.
  } else if (variable.bytes == 0) {
    sizes[0] = kMaxVariableBytes;
    variable.bytes = parse_initializer(lexer, sizes, 0, variable);
  } else {
    parse_initializer(lexer, sizes, 0, variable);
  }
  return variable;
}

}  // namespace

Linkage parse_linkage(Lexer& lexer) {
  for (Linkage linkage;;) {
    if (lexer.accept(".extern")) {
      linkage.is_extern = true;
    } else if (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common")) {
      linkage.is_visible = true;
    } else {
      return linkage;
    }
  }
}

bool parse_attribute_list(Lexer& lexer) {
  if (!lexer.accept(".attribute")) return false;
  bool is_managed = false;
  lexer.expect("(");
  do {
    is_managed |= lexer.expect(Token::kDirective) == ".managed";
    if (lexer.accept("(")) lexer.skip_past(")");
  } while (lexer.accept(","));
  lexer.expect(")");
  return is_managed;
}

void parse_variables(Lexer& lexer, Linkage linkage, std::vector<Variable>& variables) {
  Variable specifiers = parse_specifiers(lexer);
  specifiers.is_extern = linkage.is_extern;
  specifiers.is_visible = linkage.is_visible;
  do {
    variables.push_back(parse_declarator(lexer, specifiers));
  } while (lexer.accept(","));
  lexer.expect(";");
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(")) return parameters;
  while (!lexer.accept(")")) {
    if (!parameters.empty()) lexer.expect(",");
    parameters.push_back(parse_declarator(lexer, parse_specifiers(lexer)));
  }
  return parameters;
}

}  // namespace emulator::ptx
