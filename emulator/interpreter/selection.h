// Maps PTX instructions to their semantics. Each selector implements one family of instructions, and returns nullopt
// for an instruction that it does not implement.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/interpreter/instruction.h"
#include "emulator/ptx/syntax.h"

namespace emulator {

inline constexpr ptx::Type kPredicateType{ptx::Type::kPredicate, 1};
inline constexpr ptx::Type kWordType{ptx::Type::kUnsigned, 32};
inline constexpr ptx::Type kDoubleWordType{ptx::Type::kUnsigned, 64};

// What a name denotes. A kernel's parameter is in kParameter; a device function's parameters, and the arguments of a
// call, are in kLocal.
struct NameInfo {
  ptx::StateSpace space = ptx::StateSpace::kGeneric;
  ptx::Type type;                      // Of a register.
  std::uint32_t parameter_offset = 0;  // Of a kernel's parameter.
};

// Returns what `name` denotes in the scope of the instruction. The space of an unknown name is kGeneric.
using NameLookup = std::function<NameInfo(std::string_view name)>;

using Selector = std::optional<Semantics> (*)(const ptx::Instruction& instruction, const NameLookup& lookup_name);

std::optional<Semantics> select_load_or_store(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_atomic(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_address_conversion(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_collective(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_barrier(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_async_copy(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_copy_group(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_memory_barrier(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_matrix_transfer(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_matrix_product(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_texture_access(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_surface_access(const ptx::Instruction& instruction, const NameLookup& lookup_name);
std::optional<Semantics> select_termination(const ptx::Instruction& instruction, const NameLookup& lookup_name);

// Returns the semantics of any instruction other than a branch or a call. An instruction that no selector implements
// gets a handler that reports it as unsupported.
Semantics select_semantics(const ptx::Instruction& instruction, const NameLookup& lookup_name);

// Returns semantics that report their instruction as unsupported.
Semantics make_unsupported_semantics();

// Returns the semantics of the arithmetic instruction `text`, such as "add.s64", with `operands`.
Semantics make_arithmetic_semantics(std::string_view text, std::vector<ptx::Operand> operands);

// Returns the semantics that copy the special register `name`, such as "%tid.x", to `destination`.
std::optional<Semantics> select_special_register(std::string_view name, const ptx::Operand& destination);

inline ptx::Operand make_literal(std::uint64_t value) { return {.kind = ptx::Operand::kInteger, .value = value}; }
inline ptx::Operand make_name(std::string_view name) { return {.kind = ptx::Operand::kName, .name = name}; }

// Returns the elements of the vector or pair `operand`, or `operand` itself, each with `type`.
std::vector<TypedOperand> flatten_operand(const ptx::Operand& operand, ptx::Type type);

}  // namespace emulator
