// Implements allocate_registers. A function can have tens of thousands of virtual registers, of which few are live at
// once; sharing slots keeps a warp's frame in the cache. Each lane follows one path through the code, and a handler
// writes only its active lanes, so ordinary liveness also holds for a diverged warp.
#include <boost/dynamic_bitset.hpp>

#include <algorithm>
#include <map>
#include <ranges>

#include "emulator/interpreter/lanes.h"
#include "emulator/interpreter/statement.h"

namespace emulator {
namespace {

using RegisterSet = boost::dynamic_bitset<>;

template <class Visit>
void for_each_register(const RegisterSet& registers, Visit visit) {
  for (std::size_t id = registers.find_first(); id != RegisterSet::npos; id = registers.find_next(id)) visit(id);
}

RegisterSet find_live_out(const BasicBlock& block, const std::vector<RegisterSet>& live_in) {
  RegisterSet live(live_in.front().size());
  for (const std::size_t successor : block.list_successors()) live |= live_in[successor];
  return live;
}

// Returns the registers that are live at the start of each of `blocks`.
std::vector<RegisterSet> find_live_in(const FunctionCode& code, const std::vector<BasicBlock>& blocks) {
  std::vector<RegisterSet> live_in(blocks.size(), RegisterSet(code.register_types.size()));
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t index = blocks.size(); index-- > 0;) {
      RegisterSet live = find_live_out(blocks[index], live_in);
      for (std::size_t position = blocks[index].end; position-- > blocks[index].begin;) {
        const Statement& statement = code.statements[position];
        for (const Value destination : statement.destinations()) {
          if (!statement.guard) live.reset(destination.id);
        }
        for (const Value source : statement.sources()) {
          if (source.is_register) live.set(source.id);
        }
        if (statement.guard) live.set(statement.guard->id);
      }
      has_changed |= live != live_in[index];
      live_in[index] = std::move(live);
    }
  }
  return live_in;
}

}  // namespace

std::vector<Slot> allocate_registers(const FunctionCode& code, Routine& routine) {
  const std::vector<BasicBlock> blocks = find_basic_blocks(code.statements);
  const std::vector<RegisterSet> live_in = find_live_in(code, blocks);

  // A register occupies its slot from the first statement at which it is live or accessed to the last.
  const std::size_t statement_count = code.statements.size();
  std::vector<std::pair<std::size_t, std::size_t>> intervals(code.register_types.size(), {statement_count, 0});
  const auto extend_interval = [&](std::size_t id, std::size_t position) {
    intervals[id] = {std::min(intervals[id].first, position), std::max(intervals[id].second, position)};
  };
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const BasicBlock& block = blocks[index];
    for_each_register(live_in[index], [&](std::size_t id) { extend_interval(id, block.begin); });
    for_each_register(find_live_out(block, live_in), [&](std::size_t id) { extend_interval(id, block.end - 1); });
    for (std::size_t position = block.begin; position < block.end; ++position) {
      const Statement& statement = code.statements[position];
      for (const Value value : statement.operands) {
        if (value.is_register) extend_interval(value.id, position);
      }
      if (statement.guard) extend_interval(statement.guard->id, position);
    }
  }
  std::vector<std::vector<std::size_t>> starting(statement_count + 1);
  std::vector<std::vector<std::size_t>> ending(statement_count);
  for (std::size_t id = 0; id < intervals.size(); ++id) {
    starting[intervals[id].first].push_back(id);
    if (intervals[id].first < statement_count) ending[intervals[id].second].push_back(id);
  }

  std::vector<Slot> slots(code.register_types.size());
  std::map<unsigned, std::vector<Slot>> free_slots_by_size;
  for (std::size_t position = 0; position < statement_count; ++position) {
    for (const std::size_t id : starting[position]) {
      const unsigned bytes = get_register_bytes(code.register_types[id]);
      std::vector<Slot>& free_slots = free_slots_by_size[bytes];
      if (free_slots.empty()) free_slots.push_back(std::exchange(routine.frame_bytes, routine.frame_bytes + bytes));
      slots[id] = free_slots.back();
      free_slots.pop_back();
    }
    for (const std::size_t id : ending[position]) {
      free_slots_by_size[get_register_bytes(code.register_types[id])].push_back(slots[id]);
    }
  }
  for_each_register(live_in.front(), [&](std::size_t id) {
    routine.undefined_registers.push_back({slots[id], get_register_bytes(code.register_types[id])});
  });
  return slots;
}

}  // namespace emulator
