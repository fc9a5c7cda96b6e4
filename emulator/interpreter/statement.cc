#include "emulator/interpreter/statement.h"

#include <algorithm>

#include "emulator/interpreter/program_builder.h"

namespace emulator {

std::vector<std::size_t> BasicBlock::list_successors() const {
  std::vector<std::size_t> successors;
  if (fall_through) successors.push_back(*fall_through);
  if (target) successors.push_back(*target);
  return successors;
}

std::vector<BasicBlock> find_basic_blocks(const std::vector<Statement>& statements) {
  const auto ends_block = [](const Statement& statement) {
    return statement.is_branch() || statement.info.role == Role::kReturn;
  };
  std::vector<bool> is_leader(statements.size() + 1);
  is_leader[0] = true;
  for (std::size_t index = 0; index < statements.size(); ++index) {
    if (statements[index].is_branch()) is_leader[statements[index].target] = true;
    if (ends_block(statements[index])) is_leader[index + 1] = true;
  }
  std::vector<BasicBlock> blocks;
  for (std::size_t index = 0; index < statements.size(); ++index) {
    if (is_leader[index]) blocks.push_back({.begin = index});
    blocks.back().end = index + 1;
  }
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Statement& last = statements[blocks[index].end - 1];
    if (!ends_block(last) || last.guard) blocks[index].fall_through = index + 1;
    if (last.is_branch()) {
      blocks[index].target = std::ranges::lower_bound(blocks, last.target, {}, &BasicBlock::begin) - blocks.begin();
    }
  }
  return blocks;
}

void hoist_launch_invariants(FunctionCode& code, Program& program) {
  std::vector<unsigned> definition_counts(code.register_types.size());
  for (const Statement& statement : code.statements) {
    for (const Value destination : statement.destinations()) ++definition_counts[destination.id];
  }
  std::vector<std::optional<Slot>> constants(code.register_types.size());
  const auto substitute_constants = [&](Statement& statement) {
    for (Value& value : statement.operands) {
      if (value.is_register && constants[value.id]) value = {false, *constants[value.id]};
    }
  };
  // A guard must be in the frame, so predicates are not hoisted.
  const auto can_become_constant = [&](Value destination) {
    return definition_counts[destination.id] == 1 && code.register_types[destination.id].kind != ptx::Type::kPredicate;
  };
  for (Statement& statement : code.statements) {
    substitute_constants(statement);
    statement.is_hoisted = (statement.is_launch_invariant || statement.info.dataflow != Dataflow::kCustom) &&
                           !statement.guard && std::ranges::none_of(statement.sources(), &Value::is_register) &&
                           std::ranges::all_of(statement.destinations(), can_become_constant);
    if (!statement.is_hoisted) continue;
    for (const Value destination : statement.destinations()) constants[destination.id] = add_constant(program);
    substitute_constants(statement);
    emit_statement(statement, {}, program.prologue);
  }
  std::ranges::for_each(code.statements, substitute_constants);
}

void remove_unused_statements(FunctionCode& code) {
  std::vector<unsigned> use_counts(code.register_types.size());
  for (const Statement& statement : code.statements) {
    for (const Value source : statement.sources()) {
      if (source.is_register) ++use_counts[source.id];
    }
    if (statement.guard) ++use_counts[statement.guard->id];
  }
  std::vector<bool> is_unused(code.statements.size());
  for (std::size_t index = code.statements.size(); index-- > 0;) {
    const Statement& statement = code.statements[index];
    is_unused[index] =
        statement.info.dataflow != Dataflow::kCustom &&
        std::ranges::all_of(statement.destinations(), [&](Value value) { return use_counts[value.id] == 0; });
    for (const Value source : statement.sources()) {
      if (source.is_register && is_unused[index]) --use_counts[source.id];
    }
  }
  std::vector<Statement> statements;
  std::vector<std::size_t> new_indices;
  for (std::size_t index = 0; index < code.statements.size(); ++index) {
    new_indices.push_back(statements.size());
    if (!is_unused[index]) statements.push_back(std::move(code.statements[index]));
  }
  for (Statement& statement : statements) statement.target = new_indices[statement.target];
  code.statements = std::move(statements);
}

void emit_statement(Statement statement, std::span<const Slot> register_slots, Routine& routine) {
  std::vector<Slot>& slots = routine.slots.emplace_back();
  for (const Value value : statement.operands) slots.push_back(value.is_register ? register_slots[value.id] : value.id);
  Instruction instruction = statement.instruction;
  instruction.slots = slots.data();
  instruction.is_guarded = statement.guard.has_value();
  instruction.is_unconditional = !instruction.is_guarded && instruction.control == Control::kNone;
  if (statement.guard) instruction.guard = static_cast<std::uint32_t>(register_slots[statement.guard->id]);
  if (statement.is_branch()) instruction.offset = static_cast<std::int32_t>(statement.target - routine.code.size());
  instruction.info = &routine.infos.emplace_back(std::move(statement.info));
  routine.code.push_back(instruction);
}

}  // namespace emulator
