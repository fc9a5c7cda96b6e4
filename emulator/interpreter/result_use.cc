// Implements analyze_result_uses, as a backward data-flow analysis over registers that ignores the order of statements.
#include <algorithm>
#include <ranges>

#include "emulator/interpreter/memory_access.h"
#include "emulator/interpreter/statement.h"

namespace emulator {
namespace {

enum UseFlag : std::uint8_t { kIsUsed = 1, kControlsBranch = 2, kControlsLoop = 4, kIsCompareOperand = 8 };

// Returns, for each statement, the index of the backward branch of the innermost loop that contains it.
std::vector<std::optional<std::size_t>> find_innermost_loops(const std::vector<Statement>& statements) {
  std::vector<std::optional<std::size_t>> loop_ends(statements.size());
  for (std::size_t end = statements.size(); end-- > 0;) {
    if (!statements[end].is_branch()) continue;
    for (std::size_t index = statements[end].target; index <= end; ++index) loop_ends[index] = end;
  }
  return loop_ends;
}

std::uint8_t get_result_flags(const Statement& statement, const std::vector<std::uint8_t>& flags) {
  std::uint8_t result_flags = 0;
  for (const Value destination : statement.destinations()) result_flags |= flags[destination.id];
  return result_flags;
}

// Returns the UseFlags of each register.
std::vector<std::uint8_t> find_use_flags(const FunctionCode& code,
                                         const std::vector<std::optional<std::size_t>>& loop_ends) {
  std::vector<std::uint8_t> flags(code.register_types.size());
  bool has_changed = true;
  const auto add_flags = [&](Value value, unsigned new_flags) {
    if (!value.is_register || (flags[value.id] & new_flags) == new_flags) return;
    flags[value.id] |= static_cast<std::uint8_t>(new_flags);
    has_changed = true;
  };
  while (std::exchange(has_changed, false)) {
    for (std::size_t index = code.statements.size(); index-- > 0;) {
      const Statement& statement = code.statements[index];
      const InstructionInfo& info = statement.info;
      if (statement.guard && statement.is_branch()) {
        const std::optional<std::size_t> end = loop_ends[index];
        const bool decides_loop = end && (statement.target <= index || statement.target >= *end);
        add_flags(*statement.guard, kIsUsed | kControlsBranch | (decides_loop ? kControlsLoop : 0));
      }
      const bool is_computation =
          info.dataflow != Dataflow::kCustom || info.role == Role::kShuffle || info.role == Role::kVote;
      unsigned inherited_flags = is_computation ? get_result_flags(statement, flags) : 0;
      if (info.dataflow != Dataflow::kCopy && info.dataflow != Dataflow::kBitwise)
        inherited_flags &= ~unsigned{kIsCompareOperand};
      for (const Value source : statement.sources()) add_flags(source, kIsUsed | inherited_flags);
      if (info.order.update == MemoryOrder::kCompareAndSwap) add_flags(statement.sources()[1], kIsCompareOperand);
    }
  }
  return flags;
}

}  // namespace

void analyze_result_uses(FunctionCode& code, Program& program) {
  const std::vector<std::optional<std::size_t>> loop_ends = find_innermost_loops(code.statements);
  const std::vector<std::uint8_t> flags = find_use_flags(code, loop_ends);
  std::vector<const Statement*> polls;
  for (std::size_t index = 0; index < code.statements.size(); ++index) {
    Statement& statement = code.statements[index];
    const MemoryOrder& order = statement.info.order;
    const std::uint8_t result_flags = get_result_flags(statement, flags);
    ResultUse& use = statement.info.result_use;
    use.is_used = result_flags != 0;
    use.controls_branch = (result_flags & kControlsBranch) != 0;
    use.controls_loop = (result_flags & kControlsLoop) != 0 && loop_ends[index];
    use.is_compare_operand = (result_flags & kIsCompareOperand) != 0;
    use.acquires_lock = order.update == MemoryOrder::kCompareAndSwap && use.controls_loop &&
                        std::ranges::none_of(statement.sources().subspan(1), &Value::is_register);

    const bool is_shared = get_address_mode(statement.instruction).space == ptx::StateSpace::kShared;
    program.has_global_atomics |= statement.info.role == Role::kAtomic && !is_shared;
    program.can_spin |= use.is_used && (order.bypasses_cache || order.strength != MemoryOrder::kWeak);
    if (order.strength == MemoryOrder::kWeak || !use.controls_loop) continue;
    code.statements[*loop_ends[index]].instruction.options = kPollingLoop;
    polls.push_back(&statement);
    // A loop that retries a compare-and-swap with the value that it has read waits for no other block.
    program.has_polling_loops |= !is_shared && !use.is_compare_operand;
  }

  // The first iteration of a polling loop may precede the loop.
  for (Statement& statement : code.statements) {
    if (statement.info.role != Role::kLoad || !statement.info.result_use.controls_branch) continue;
    statement.info.result_use.controls_loop |= std::ranges::any_of(polls, [&](const Statement* poll) {
      return poll->info.role == Role::kLoad && poll->sources().front() == statement.sources().front() &&
             poll->instruction.offset == statement.instruction.offset;
    });
  }
}

}  // namespace emulator
