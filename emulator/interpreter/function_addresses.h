// The addresses of device functions. They are global, because one kernel may call a pointer that another has stored.
#pragma once

#include <cstdint>
#include <span>

#include "emulator/interpreter/module.h"

namespace emulator {

using FunctionDefinition = Module::Definition<ptx::Function>;

// Returns the address of `function`, and adds it to the functions that an indirect call can reach.
std::uint64_t take_function_address(FunctionDefinition function);

// Returns the function at `address`, or null.
const ptx::Function* find_function_by_address(std::uint64_t address);

// Returns the functions whose addresses have been taken. take_function_address invalidates the result.
std::span<const FunctionDefinition> list_addressed_functions();

// Removes the functions of `module`, which is being destroyed. Their entries become empty.
void remove_function_addresses(const Module& module);

}  // namespace emulator
