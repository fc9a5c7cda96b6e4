#include "emulator/interpreter/symbol_table.h"

#include <algorithm>
#include <charconv>

#include "emulator/core/alignment.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/program_builder.h"

namespace emulator {
namespace {

// Returns the first result of `find(scope_index)` that has a value, for `scope` and the scopes that enclose it.
template <class Find>
auto search_scopes(const ptx::Body& body, std::uint32_t scope, Find find) {
  for (;; scope = body.scopes[scope].parent) {
    if (auto result = find(scope); result || scope == 0) return result;
  }
}

template <class Map>
std::optional<typename Map::mapped_type> find_value(const Map& map, std::string_view key) {
  const auto entry = map.find(key);
  return entry == map.end() ? std::nullopt : std::optional(entry->second);
}

}  // namespace

std::vector<ParameterLayout> lay_out_parameters(const ptx::Function& kernel) {
  std::vector<ParameterLayout> layouts;
  std::size_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    layouts.push_back({align_up(end, parameter.alignment), parameter.bytes});
    end = layouts.back().offset + parameter.bytes;
  }
  return layouts;
}

SymbolTable::SymbolTable(Program& program, FunctionDefinition function, const ptx::Body& body, FunctionCode& code,
                         Routine& routine)
    : program_(program), module_(*function.module), body_(body), scopes_(body.scopes.size()) {
  using enum ptx::StateSpace;
  const auto add_registers = [&](ptx::Type type, std::size_t count) {
    code.register_types.insert(code.register_types.end(), count, type);
    return Symbol{{kRegister, type}, Symbol::kRegister, code.register_types.size() - count};
  };
  std::map<std::string_view, Symbol>& symbols = scopes_.front().symbols;
  symbols[kCarryFlagName] = add_registers(kPredicateType, 1);
  if (function.syntax->is_kernel) {
    const std::vector<ParameterLayout> layouts = lay_out_parameters(*function.syntax);
    for (std::size_t index = 0; index < layouts.size(); ++index) {
      const auto offset = static_cast<std::uint32_t>(layouts[index].offset);
      symbols[function.syntax->parameters[index].name] = {
          {kParameter, {}, offset}, Symbol::kAddress, kParameterWindow + offset};
    }
  } else {
    std::uint64_t index = 0;
    for (const auto* variables : {&function.syntax->results, &function.syntax->parameters}) {
      for (const ptx::Variable& variable : *variables) symbols[variable.name] = {{kLocal}, Symbol::kArgument, index++};
    }
  }

  // ptxas places the shared variables of the module before those of the function.
  for (const ptx::Variable& variable : module_.syntax().variables) {
    if (variable.space == kShared && function.syntax->body_text->contains(variable.name))
      find_module_symbol(variable.name);
  }

  // The outermost scope comes last, so that the end of its local arrays is the end of the stack.
  for (std::size_t index = body.scopes.size(); index-- > 0;) {
    ScopeSymbols& scope = scopes_[index];
    for (const ptx::Variable& variable : body.scopes[index].variables) {
      if (variable.space == kRegister && variable.register_count) {
        scope.register_ranges[variable.name] = {add_registers(variable.type, *variable.register_count),
                                                *variable.register_count};
      } else if (variable.space == kRegister) {
        scope.symbols[variable.name] = add_registers(variable.type, 1);
      } else if (variable.space == kShared) {
        scope.symbols[variable.name] = {{kShared}, Symbol::kAddress, add_shared_variable(program, variable)};
      } else if (variable.space == kLocal || variable.space == kParameter) {
        const auto alignment = static_cast<std::uint32_t>(variable.alignment);
        const std::uint32_t offset = align_up(routine.stack_bytes, alignment);
        routine.stack_bytes = offset + static_cast<std::uint32_t>(variable.bytes);
        routine.stack_alignment = std::max(routine.stack_alignment, alignment);
        scope.symbols[variable.name] = {{kLocal}, Symbol::kStack, offset};
      }
    }
  }
}

std::optional<Symbol> SymbolTable::find_symbol(std::string_view name, std::uint32_t scope) {
  const std::string_view prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
  std::uint32_t number = 0;
  const bool has_number =
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number).ec == std::errc{};
  const std::optional<Symbol> symbol = search_scopes(body_, scope, [&](std::uint32_t index) {
    const auto range = has_number ? find_value(scopes_[index].register_ranges, prefix) : std::nullopt;
    if (!range || number >= range->second) return find_value(scopes_[index].symbols, name);
    return std::optional(Symbol{range->first.info, Symbol::kRegister, range->first.value + number});
  });
  return symbol ? symbol : find_module_symbol(name);
}

std::optional<Symbol> SymbolTable::find_module_symbol(std::string_view name) {
  if (const FunctionDefinition function = module_.find_function_definition(name); function.module != nullptr) {
    return Symbol{.value = take_function_address(function)};
  }
  const auto [module, variable] = module_.find_variable_definition(name);
  if (module == nullptr) return std::nullopt;
  if (variable->space != ptx::StateSpace::kShared) {
    const Region* const region = module->find_variable(name);
    return region == nullptr ? std::nullopt
                             : std::optional(Symbol{{variable->space}, Symbol::kAddress, region->address});
  }
  const auto [entry, is_new] = program_.shared_addresses.try_emplace(variable);
  if (is_new) entry->second = add_shared_variable(program_, *variable);
  return Symbol{{ptx::StateSpace::kShared}, Symbol::kAddress, entry->second};
}

std::optional<std::uint32_t> SymbolTable::find_label(std::string_view name, std::uint32_t scope) const {
  return search_scopes(body_, scope, [&](std::uint32_t index) { return find_value(body_.scopes[index].labels, name); });
}

std::vector<std::string_view> SymbolTable::find_branch_targets(std::string_view name, std::uint32_t scope) const {
  return search_scopes(body_, scope,
                       [&](std::uint32_t index) { return find_value(body_.scopes[index].branch_targets, name); })
      .value_or(std::vector<std::string_view>{});
}

}  // namespace emulator
