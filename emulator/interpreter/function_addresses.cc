#include "emulator/interpreter/function_addresses.h"

#include <algorithm>
#include <vector>

#include "emulator/interpreter/address_windows.h"

namespace emulator {
namespace {

constexpr std::uint64_t kFunctionAlignment = 16;

std::vector<FunctionDefinition>& get_addressed_functions() {
  static auto& functions = *new std::vector<FunctionDefinition>;
  return functions;
}

}  // namespace

std::uint64_t take_function_address(FunctionDefinition function) {
  std::vector<FunctionDefinition>& functions = get_addressed_functions();
  const auto index = static_cast<std::size_t>(
      std::ranges::find(functions, function.syntax, &FunctionDefinition::syntax) - functions.begin());
  if (index == functions.size()) functions.push_back(function);
  return kFunctionWindow + index * kFunctionAlignment;
}

const ptx::Function* find_function_by_address(std::uint64_t address) {
  const std::uint64_t index = (address - kFunctionWindow) / kFunctionAlignment;
  return index < get_addressed_functions().size() ? get_addressed_functions()[index].syntax : nullptr;
}

std::span<const FunctionDefinition> list_addressed_functions() { return get_addressed_functions(); }

void remove_function_addresses(const Module& module) {
  for (FunctionDefinition& function : get_addressed_functions()) {
    if (function.module == &module) function = {};
  }
}

}  // namespace emulator
