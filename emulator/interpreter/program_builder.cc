#include "emulator/interpreter/program_builder.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

#include <algorithm>

#include "emulator/core/alignment.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/decoder.h"
#include "emulator/interpreter/lanes.h"

namespace emulator {

std::shared_ptr<Program> build_program(FunctionDefinition kernel) {
  auto program = std::make_shared<Program>();
  program->shared_variables = {
      {"the dynamic shared memory", make_shared_address(kDynamicSharedIndex, 0)},
      {"the reserved shared memory", make_shared_address(kReservedSharedIndex, 0), kReservedSharedBytes}};
  program->entry = &add_routine(*program, kernel);
  return program;
}

void add_indirect_callees(Program& program) {
  for (std::size_t index = 0; program.has_indirect_calls && index < list_addressed_functions().size(); ++index) {
    const FunctionDefinition function = list_addressed_functions()[index];
    if (function.module != nullptr && !function.syntax->is_kernel) add_routine(program, function);
  }
}

const Routine& add_routine(Program& program, FunctionDefinition function) {
  const auto [entry, is_new] = program.routines.try_emplace(function.syntax);
  Routine& routine = entry->second;
  if (is_new) decode_routine(program, function, routine);
  program.is_recursive |= routine.code.empty();
  return routine;
}

Slot add_constant(Program& program) { return std::bit_cast<Slot>(&program.constants.emplace_back()); }

Slot add_literal(Program& program, std::uint64_t bits, ptx::Type type) {
  const auto [entry, is_new] = program.literals.try_emplace({bits, get_register_bytes(type)});
  if (is_new) {
    entry->second = add_constant(program);
    if (type.kind == ptx::Type::kPredicate) bits = bits != 0 ? kAllLanes : 0;
    program.constants.back().words.fill(type.bits > 32 ? bits : (bits & kAllLanes) | bits << 32);
  }
  return entry->second;
}

std::uint32_t add_shared_variable(Program& program, const ptx::Variable& variable) {
  if (variable.bytes == 0) {
    SharedVariable& dynamic_memory = program.shared_variables[kDynamicSharedIndex];
    dynamic_memory.name = get_variable_name(variable.name);
    return dynamic_memory.address;
  }
  const std::size_t offset = align_up(program.static_shared_bytes, variable.alignment);
  program.static_shared_bytes = offset + variable.bytes;
  program.shared_variables.push_back(
      {get_variable_name(variable.name), make_shared_address(program.shared_variables.size(), offset), variable.bytes});
  return program.shared_variables.back().address;
}

std::string get_source_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  std::string name = boost::core::demangle(std::string(symbol).c_str());
  boost::erase_all(name, "(anonymous namespace)::");
  if (!name.ends_with(')')) return name;
  int depth = 0;
  while (!name.empty() && (depth += (name.back() == ')' ? 1 : 0) - (name.back() == '(' ? 1 : 0)) > 0) name.pop_back();
  if (!name.empty()) name.pop_back();
  return name.starts_with("void ") ? name.substr(std::string_view("void ").size()) : name;
}

std::string get_variable_name(std::string_view symbol) {
  const std::string name = get_source_name(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace emulator
