#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "emulator/ptx/constant_expression.h"
#include "emulator/ptx/declarations.h"
#include "emulator/ptx/lexer.h"
#include "emulator/ptx/parser.h"

namespace emulator::ptx {
namespace {

// Returns the contents of the string token `literal`, with C's escape sequences decoded.
std::string decode_string(std::string_view literal) {
  constexpr std::string_view kEscapeLetters = "abfnrtv";
  constexpr std::string_view kEscapedCharacters = "\a\b\f\n\r\t\v";
  std::string decoded;
  const char* const end = &literal.back();
  for (const char* next = literal.data() + 1; next < end; ++next) {
    if (*next != '\\') {
      decoded += *next;
    } else if (++next; *next >= '0' && *next <= '7') {
      unsigned code = 0;
      next = std::from_chars(next, next + std::min<std::ptrdiff_t>(3, end - next), code, 8).ptr - 1;
      decoded += static_cast<char>(code);
    } else {
      const std::size_t index = kEscapeLetters.find(*next);
      decoded += index == std::string_view::npos ? *next : kEscapedCharacters[index];
    }
  }
  return decoded;
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) {}

  Module parse() && {
    while (!lexer_.is_at(Token::kEnd)) parse_directive();
    for (const auto& [alias, aliasee] : aliases_) resolve_alias(alias, aliasee);
    return std::move(module_);
  }

 private:
  void parse_directive() {
    if (lexer_.accept(".version")) {
      lexer_.expect(Token::kNumber);
    } else if (lexer_.accept(".address_size")) {
      lexer_.expect("64");
    } else if (lexer_.accept(".target")) {
      parse_target();
    } else if (lexer_.accept(".file")) {
      const unsigned index = parse_uint32_literal(lexer_);
      module_.files[index] = decode_string(lexer_.expect(Token::kString));
      while (lexer_.accept(",")) lexer_.expect(Token::kNumber);  // The timestamp and size.
    } else if (lexer_.accept(".section")) {
      while (lexer_.is_at(Token::kDirective) || lexer_.is_at(Token::kName)) lexer_.advance();
      lexer_.skip_block();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (lexer_.accept(".alias")) {
      const std::string_view alias = lexer_.expect(Token::kName);
      lexer_.expect(",");
      aliases_.emplace_back(alias, lexer_.expect(Token::kName));
    } else if (!lexer_.accept(";")) {
      parse_declaration();
    }
  }

  void parse_target() {
    do {
      const std::string_view name = lexer_.expect(Token::kName);
      if (name.starts_with("sm_")) std::from_chars(name.data() + 3, name.data() + name.size(), module_.target);
    } while (lexer_.accept(","));
  }

  void parse_declaration() {
    const Linkage linkage = parse_linkage(lexer_);
    if (!lexer_.is_at(".entry") && !lexer_.is_at(".func")) {
      parse_variables(lexer_, linkage, module_.variables);
      return;
    }
    Function function;
    function.is_kernel = lexer_.advance() == ".entry";
    function.is_visible = linkage.is_visible;
    parse_attribute_list(lexer_);
    function.results = parse_parameters(lexer_);
    function.name = lexer_.expect(Token::kName);
    function.parameters = parse_parameters(lexer_);
    while (lexer_.is_at(Token::kDirective)) parse_tuning_directive(function);
    if (!lexer_.accept(";")) function.body_text = lexer_.skip_block();
    add_function(std::move(function));
  }

  void parse_tuning_directive(Function& function) {
    if (lexer_.accept(".maxntid")) {
      function.max_threads = parse_extents();
    } else if (lexer_.accept(".reqntid")) {
      function.required_threads = parse_extents();
    } else if (lexer_.accept(".reqnctapercluster")) {
      function.required_cluster = parse_extents();
    } else if (lexer_.accept(".maxclusterrank")) {
      function.max_cluster = parse_uint32_literal(lexer_);
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else {  // Such as .noreturn or .minnctapersm 2, which only affect code generation.
      lexer_.advance();
      if (lexer_.is_at(Token::kNumber)) lexer_.advance();
    }
  }

  Extents parse_extents() {
    Extents extents = {parse_uint32_literal(lexer_), 1, 1};
    for (std::size_t axis = 1; axis < extents.size() && lexer_.accept(","); ++axis) {
      extents[axis] = parse_uint32_literal(lexer_);
    }
    return extents;
  }

  void add_function(Function function) {
    const auto [entry, is_new] = function_indices_.try_emplace(function.name, module_.functions.size());
    if (is_new) {
      module_.functions.push_back(std::move(function));
    } else if (function.body_text) {
      Function& previous = module_.functions[entry->second];
      if (previous.body_text) lexer_.throw_error("duplicate definition of function " + std::string(function.name));
      previous = std::move(function);
    }
  }

  const Function& find_function(std::string_view name) const {
    const auto entry = function_indices_.find(name);
    if (entry == function_indices_.end()) lexer_.throw_error(".alias names undeclared function " + std::string(name));
    return module_.functions[entry->second];
  }

  void resolve_alias(std::string_view alias, std::string_view aliasee) {
    Function function = find_function(aliasee);
    function.name = alias;
    function.is_visible = find_function(alias).is_visible;
    add_function(std::move(function));
  }

  Lexer lexer_;
  Module module_;
  std::unordered_map<std::string_view, std::size_t> function_indices_;
  std::vector<std::pair<std::string_view, std::string_view>> aliases_;
};

}  // namespace

Module parse_module(std::string_view text) { return ModuleParser(text).parse(); }

}  // namespace emulator::ptx
