// The decoder's intermediate form of a function, and the passes that transform it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emulator/interpreter/program.h"

namespace emulator {

// A virtual register or a constant.
struct Value {
  bool is_register = false;
  Slot id = 0;  // An index in FunctionCode::register_types, or the Slot of a constant.

  bool operator==(const Value&) const = default;
};

struct Statement {
  Instruction instruction;  // Its `slots`, `guard` and `info`, and a branch's `offset`, are not set.
  InstructionInfo info;
  std::vector<Value> operands;
  std::optional<Value> guard;
  std::size_t target = 0;  // The index of the statement to which a branch leads.
  bool is_launch_invariant = false;
  bool is_hoisted = false;

  [[nodiscard]] bool is_branch() const { return instruction.control == Control::kBranch; }
  [[nodiscard]] std::span<const Value> destinations() const {
    return std::span(operands).first(info.destination_count);
  }
  [[nodiscard]] std::span<const Value> sources() const { return std::span(operands).subspan(info.destination_count); }
};

struct FunctionCode {
  std::vector<Statement> statements;  // The last one does not fall through.
  std::vector<ptx::Type> register_types;
};

// The statements in [begin, end), and the indices of the blocks that can follow them.
struct BasicBlock {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<std::size_t> fall_through;
  std::optional<std::size_t> target;

  [[nodiscard]] std::vector<std::size_t> list_successors() const;
};

std::vector<BasicBlock> find_basic_blocks(const std::vector<Statement>& statements);

// Moves each statement whose result is the same throughout a launch to the prologue of `program`, marks it as hoisted,
// and replaces its results with constants.
void hoist_launch_invariants(FunctionCode& code, Program& program);

// Reorders the code so that each loop is contiguous and ends with its only backward branch, and every other branch
// leads forward. Removes the statements that are hoisted or unreachable.
void order_basic_blocks(FunctionCode& code);

// Sets the `result_use` of each statement, marks the backward branches of polling loops, and updates the flags of
// `program` that describe its synchronization. The code must be ordered.
void analyze_result_uses(FunctionCode& code, Program& program);

// Gives common loads and stores faster handlers, which may compute the address themselves. The code must be ordered.
void specialize_accesses(FunctionCode& code, const Program& program);

// Removes the arithmetic whose results no statement reads.
void remove_unused_statements(FunctionCode& code);

// Returns the slot of each virtual register. Registers of one size that are not live together share a slot. Sets the
// `frame_bytes` and `undefined_registers` of `routine`.
std::vector<Slot> allocate_registers(const FunctionCode& code, Routine& routine);

// Appends `statement` to the code of `routine`. `register_slots` is the result of allocate_registers.
void emit_statement(Statement statement, std::span<const Slot> register_slots, Routine& routine);

}  // namespace emulator
