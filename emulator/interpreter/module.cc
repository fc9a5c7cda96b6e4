#include "emulator/interpreter/module.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "emulator/core/address_space.h"
#include "emulator/interpreter/program_builder.h"
#include "emulator/interpreter/symbol_table.h"
#include "emulator/ptx/parser.h"

namespace emulator {

Module::Module(std::string text) : text_(std::move(text)), syntax_(ptx::parse_module(text_)) {
  for (const ptx::Function& function : syntax_.functions) {
    if (function.body_text) functions_[function.name] = &function;
  }
  for (const ptx::Variable& variable : syntax_.variables) {
    const bool is_dynamic_shared = variable.space == ptx::StateSpace::kShared && variable.bytes == 0;
    if (!variable.is_extern || is_dynamic_shared) variables_[variable.name] = &variable;
  }
}

Module::~Module() { remove_function_addresses(*this); }

template <class T>
Module::Definition<T> Module::find_definition(std::map<std::string_view, const T*> Module::* table,
                                              std::string_view name) {
  if (const auto entry = (this->*table).find(name); entry != (this->*table).end()) return {this, entry->second};
  for (Module* const module : linked_modules_) {
    const auto entry = (module->*table).find(name);
    if (entry != (module->*table).end() && entry->second->is_visible) return {module, entry->second};
  }
  return {};
}

Module::Definition<ptx::Function> Module::find_function_definition(std::string_view name) {
  return find_definition(&Module::functions_, name);
}

Module::Definition<ptx::Variable> Module::find_variable_definition(std::string_view name) {
  return find_definition(&Module::variables_, name);
}

Kernel* Module::find_kernel(std::string_view name) {
  if (const auto entry = kernels_.find(name); entry != kernels_.end()) return &entry->second;
  const FunctionDefinition function = find_function_definition(name);
  if (function.module == nullptr || !function.syntax->is_kernel) return nullptr;
  Kernel kernel{function.syntax, get_source_name(name), lay_out_parameters(*function.syntax)};
  if (!kernel.parameters.empty())
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().bytes;
  kernel.program = build_program(function);
  kernel.static_shared_bytes = kernel.program->static_shared_bytes;
  return &kernels_.emplace(function.syntax->name, std::move(kernel)).first->second;
}

Region* Module::find_variable(std::string_view name) {
  const auto [module, variable] = find_variable_definition(name);
  if (module == nullptr || variable->space == ptx::StateSpace::kShared) return nullptr;
  Region*& region = module->regions_[variable];
  if (region != nullptr) return region;
  const MemoryKind kind = variable->is_managed                            ? MemoryKind::kManaged
                          : variable->space == ptx::StateSpace::kConstant ? MemoryKind::kConstant
                                                                          : MemoryKind::kVariable;
  region = allocate_region(variable->bytes, kind, get_variable_name(name));
  if (region == nullptr) throw std::bad_alloc();
  module->initialize_variable(*variable, *region);
  return region;
}

void Module::initialize_variable(const ptx::Variable& variable, Region& region) {
  std::fill_n(region.data, region.size, std::byte{0});
  region.initialized_bytes.fill();
  for (const ptx::InitialValue& initial : variable.initial_values) {
    std::uint64_t value = initial.value;
    if (const FunctionDefinition function = find_function_definition(initial.symbol); function.module != nullptr) {
      value += take_function_address(function);
    } else if (const Region* const target = find_variable(initial.symbol)) {
      value += target->address;
    }
    value >>= initial.symbol_shift;
    std::memcpy(region.data + initial.offset, &value, initial.bytes);
  }
}

void Module::reset_variables() {
  for (const auto& [variable, region] : regions_) initialize_variable(*variable, *region);
}

}  // namespace emulator
