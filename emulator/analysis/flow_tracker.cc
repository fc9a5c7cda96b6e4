#include "emulator/analysis/flow_tracker.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "emulator/analysis/thread_tracer.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/memory_access.h"

namespace emulator {
namespace {

// A Hillis-Steele scan by 1,024 threads has about 12,000 nodes and twice as many edges.
constexpr std::size_t kMaxFlowNodes = 24'000;
constexpr std::size_t kMaxFlowEdges = 48'000;
constexpr std::size_t kMaxFlowOperations =
    8'000'000;  // An operation is one lane of an instruction, or one merged node.
constexpr std::size_t kFlowWordBytes = 4;

}  // namespace

unsigned get_element_bytes(const MemoryRequest& request) {
  const InstructionInfo& info = *request.instruction->info;
  if (info.role == Role::kLoad) return request.bytes / static_cast<unsigned>(info.destination_count);
  return info.role == Role::kStore ? info.operand_types.back().bytes() : request.bytes;
}

bool FlowTracker::check_limits() {
  graph_.is_truncated =
      graph_.nodes.size() > kMaxFlowNodes || edge_count_ > kMaxFlowEdges || operation_count_ > kMaxFlowOperations;
  return !graph_.is_truncated;
}

FlowTracker::Register& FlowTracker::get_register(const Warp& warp, Slot slot) {
  if (slot >= kMaxFrameBytes) return registers_[kMaxFrameBytes] = {};
  return registers_[(warp.current.frame->index * kLanes + warp.index) << 32 | slot];
}

FlowTracker::Value FlowTracker::combine_values(const Value& first, const Value& second) {
  if (!first || !second || first == second) return first ? first : second;
  auto result = std::make_shared<Provenance>();
  std::ranges::set_union(first->nodes, second->nodes, std::back_inserter(result->nodes));
  result->has_input = first->has_input || second->has_input;
  operation_count_ += result->nodes.size();
  return result;
}

void FlowTracker::on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const InstructionInfo& info = *instruction.info;
  operation_count_ += kLanes;
  if (lanes == 0 || !check_limits() || info.role == Role::kShuffle) return;
  if (info.dataflow != Dataflow::kCustom) return propagate_values(warp, instruction, lanes);
  Value result;
  if (info.text.starts_with("redux")) {
    Register& values = get_register(warp, instruction.slots[1]);
    publish_register(warp, instruction, lanes, values);
    for_each_lane(lanes, [&](unsigned lane) { result = combine_values(result, values[lane]); });
  }
  for (std::size_t index = 0; index < info.destination_count; ++index) {
    Register& destination = get_register(warp, instruction.slots[index]);
    for_each_lane(lanes,
                  [&](unsigned lane) { destination[lane] = result ? std::make_shared<Provenance>(*result) : nullptr; });
  }
}

void FlowTracker::propagate_values(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const InstructionInfo& info = *instruction.info;
  const std::size_t first_source = info.destination_count;
  const Operands operands(instruction.slots, warp.current.frame->registers());
  Register results;
  for (std::size_t index = first_source; index < info.operand_types.size(); ++index) {
    LaneMask using_lanes = lanes;
    if (info.dataflow == Dataflow::kSelect && index < first_source + 2) {
      const LaneMask predicate = *operands.get<LaneMask>(first_source + 2);
      using_lanes &= index == first_source ? predicate : ~predicate;
    }
    Register& source = get_register(warp, instruction.slots[index]);
    for_each_lane(using_lanes, [&](unsigned lane) {
      // The halves of an unpacked constant need one identity, because each of them may be shuffled.
      if (!source[lane] && info.destination_count > 1) source[lane] = std::make_shared<Provenance>();
      results[lane] = combine_values(results[lane], source[lane]);
    });
  }
  for_each_lane(info.dataflow == Dataflow::kArithmetic ? lanes : 0, [&](unsigned lane) {
    Value& result = results[lane];
    if (result.use_count() > 1) result = std::make_shared<Provenance>(result->nodes, result->has_input);
  });
  for (std::size_t index = 0; index < info.destination_count; ++index) {
    Register& destination = get_register(warp, instruction.slots[index]);
    for_each_lane(lanes, [&](unsigned lane) { destination[lane] = results[lane]; });
  }
}

void FlowTracker::on_access(Warp& warp, const MemoryRequest& request) {
  const InstructionInfo& info = *request.instruction->info;
  if (!check_limits() || request.region->kind == MemoryKind::kConstant) return;
  if (info.role == Role::kLoad) load_values(warp, request);
  if (info.role == Role::kAtomic) store_values(warp, request, 0);
  for (std::size_t index = 0; info.role == Role::kStore && index + 1 < info.operand_types.size(); ++index)
    store_values(warp, request, index);
}

void FlowTracker::load_values(Warp& warp, const MemoryRequest& request) {
  const Instruction& instruction = *request.instruction;
  const std::size_t element_bytes = get_element_bytes(request);
  const MemoryKind kind = request.region->kind;
  for (std::size_t index = 0; index < instruction.info->destination_count; ++index) {
    Register& destination = get_register(warp, instruction.slots[index]);
    for_each_lane(request.lanes, [&](unsigned lane) {
      const std::byte* const data = request.get_data(lane) + index * element_bytes;
      Value value;
      for (auto word = memory_.lower_bound(data); word != memory_.end() && word->first < data + element_bytes; ++word)
        value = combine_values(value, word->second);
      if (value && kind != MemoryKind::kLocal) {
        value = std::make_shared<Provenance>(value->nodes, value->has_input, true);
        operation_count_ += value->nodes.size();
      } else if (kind < MemoryKind::kShared) {
        value = std::make_shared<Provenance>(Provenance{.has_input = true});
      }
      destination[lane] = value;
    });
  }
}

void FlowTracker::store_values(Warp& warp, const MemoryRequest& request, std::size_t element_index) {
  const Instruction& instruction = *request.instruction;
  const InstructionInfo& info = *instruction.info;
  const bool is_atomic = info.role == Role::kAtomic;
  const unsigned element_bytes = get_element_bytes(request);
  const std::size_t element_offset = element_index * element_bytes;
  const Register& values = get_register(warp, instruction.slots[info.destination_count + 1 + element_index]);
  std::optional<std::size_t> step;
  if (request.region->kind != MemoryKind::kLocal) {
    step = find_step({is_atomic ? EventKind::kAtomic : EventKind::kStore,
                      get_device_site(warp.current.frame, instruction), regions_.get_index(*request.region)},
                     request.lanes, values);
  }
  for_each_lane(request.lanes, [&](unsigned lane) {
    const std::byte* const data = request.get_data(lane) + element_offset;
    Value value = values[lane];
    if (step) {
      FlowNode node{*step, warp.index * kLanes + lane, (request.get_offset(lane) + element_offset) / element_bytes};
      if (!is_atomic)
        node.value = format_element(&get_stored_bytes(warp, request, lane)[element_offset], info.operand_types.back());
      value = add_node(std::move(node), values[lane]);
      if (values[lane] && !values[lane]->is_loaded && !is_atomic) *values[lane] = *value;
    }
    // Atomic operations accumulate in any order, so none of them depends on another.
    if (is_atomic) value = combine_values(memory_[data], value);
    memory_.erase(memory_.lower_bound(data), memory_.lower_bound(data + element_bytes));
    for (std::size_t offset = 0; offset < element_bytes; offset += kFlowWordBytes) memory_[data + offset] = value;
  });
}

void FlowTracker::on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                             const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) {
  if (!check_limits()) return;
  Register& source = get_register(warp, instruction.slots[2]);
  publish_register(warp, instruction, lanes, source);
  const Register values = source;
  Register& destination = get_register(warp, instruction.slots[0]);
  for_each_lane(lanes, [&](unsigned lane) {
    const Value& value = values[source_lanes[lane]];
    destination[lane] = value && !has_lane(undefined_lanes, lane) ? std::make_shared<Provenance>(*value) : nullptr;
  });
}

// Replaces each of `values` by its node. The second half of a 64-bit value already has one.
void FlowTracker::publish_register(const Warp& warp, const Instruction& instruction, LaneMask lanes, Register& values) {
  bool is_published = true;
  for_each_lane(lanes, [&](unsigned lane) {
    const FlowNode* const node =
        values[lane] && values[lane]->nodes.size() == 1 ? &graph_.nodes[values[lane]->nodes.front()] : nullptr;
    is_published = is_published && node != nullptr && node->thread == warp.index * kLanes + lane &&
                   graph_.steps[node->step].kind == EventKind::kShuffle;
  });
  if (is_published) return;
  const std::size_t step =
      find_step({EventKind::kShuffle, get_device_site(warp.current.frame, instruction)}, lanes, values);
  for_each_lane(lanes, [&](unsigned lane) {
    const Value node = add_node({step, warp.index * kLanes + lane}, values[lane]);
    values[lane] ? void(*values[lane] = *node) : void(values[lane] = node);
  });
}

// Returns the index of the step that has the kind and region of `step`, and follows those of `values`.
std::size_t FlowTracker::find_step(FlowStep step, LaneMask lanes, const Register& values) {
  step.barrier_count = barrier_count_;
  for_each_lane(lanes, [&](unsigned lane) {
    if (!values[lane]) return;
    for (const std::uint32_t node : values[lane]->nodes) {
      const FlowStep& source = graph_.steps[graph_.nodes[node].step];
      if (source.barrier_count == barrier_count_) step.level = std::max(step.level, source.level + 1);
    }
  });
  const auto [entry, is_new] =
      step_indices_.try_emplace({barrier_count_, step.level, step.kind, step.region}, graph_.steps.size());
  if (is_new) graph_.steps.push_back(step);
  return entry->second;
}

// Adds `node`, which has the value `value`, and returns a value that consists of it.
FlowTracker::Value FlowTracker::add_node(FlowNode node, const Value& value) {
  if (value) {
    node.sources = value->nodes;
    node.has_input = value->has_input;
  }
  edge_count_ += node.sources.size();
  for (const std::uint32_t source : node.sources) has_exchange_ |= graph_.nodes[source].thread != node.thread;
  graph_.nodes.push_back(std::move(node));
  return std::make_shared<Provenance>(std::vector{static_cast<std::uint32_t>(graph_.nodes.size() - 1)},
                                      graph_.nodes.back().has_input);
}

FlowGraph FlowTracker::take_graph() { return has_exchange_ ? std::move(graph_) : FlowGraph{}; }

}  // namespace emulator
