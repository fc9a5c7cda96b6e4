// Adds routines, constants and shared variables to a program.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "emulator/interpreter/function_addresses.h"
#include "emulator/interpreter/program.h"

namespace emulator {

// Returns the program of `kernel`, with every function that it calls directly. Throws ptx::SyntaxError.
std::shared_ptr<Program> build_program(FunctionDefinition kernel);

// If `program` has an indirect call, adds every function whose address has been taken.
void add_indirect_callees(Program& program);

// Returns the routine of `function`, and decodes it unless `program` has it or is already decoding it.
const Routine& add_routine(Program& program, FunctionDefinition function);

// Returns a new constant, or the one that has `bits` in each lane of a register of `type`.
Slot add_constant(Program& program);
Slot add_literal(Program& program, std::uint64_t bits, ptx::Type type);

// Returns the shared address of `variable`, and allocates it unless `program` has it.
std::uint32_t add_shared_variable(Program& program, const ptx::Variable& variable);

// Returns the name of the function or variable `symbol` as the source has it, without a return type or parameters.
std::string get_source_name(std::string_view symbol);

// Returns the unqualified name of the variable `symbol`.
std::string get_variable_name(std::string_view symbol);

}  // namespace emulator
