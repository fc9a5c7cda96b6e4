// Resolves the names in a function's body.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/interpreter/function_addresses.h"
#include "emulator/interpreter/selection.h"
#include "emulator/interpreter/statement.h"

namespace emulator {

struct Symbol {
  NameInfo info;
  enum Kind : std::uint8_t {
    kRegister,  // `value` is an index in FunctionCode::register_types.
    kAddress,   // `value` is the address.
    kStack,     // `value` is an offset in the frame's stack.
    kArgument,  // `value` is the index of a result or parameter of a device function.
  } kind = kAddress;
  std::uint64_t value = 0;
};

// Returns the offsets of the parameters of `kernel`.
std::vector<ParameterLayout> lay_out_parameters(const ptx::Function& kernel);

class SymbolTable {
 public:
  // Declares the parameters of `function` and the variables of its `body`. Adds its registers to `code`, its stack to
  // `routine`, and its shared variables to `program`.
  SymbolTable(Program& program, FunctionDefinition function, const ptx::Body& body, FunctionCode& code,
              Routine& routine);

  // Returns what `name` denotes in the scope with the index `scope`.
  std::optional<Symbol> find_symbol(std::string_view name, std::uint32_t scope);

  // Return the index of the instruction that has the label `name`, or the labels of the list `name`.
  [[nodiscard]] std::optional<std::uint32_t> find_label(std::string_view name, std::uint32_t scope) const;
  [[nodiscard]] std::vector<std::string_view> find_branch_targets(std::string_view name, std::uint32_t scope) const;

 private:
  struct ScopeSymbols {
    std::map<std::string_view, Symbol> symbols;
    std::map<std::string_view, std::pair<Symbol, std::uint32_t>> register_ranges;  // The first register and the count.
  };

  std::optional<Symbol> find_module_symbol(std::string_view name);

  Program& program_;
  Module& module_;
  const ptx::Body& body_;
  std::vector<ScopeSymbols> scopes_;
};

}  // namespace emulator
