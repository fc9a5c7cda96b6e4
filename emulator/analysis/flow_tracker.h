// Derives the graph of a block's reduction or scan. A node is a value that a thread stores or passes to a shuffle. The
// tracker follows each such value through memory and registers into the nodes that are computed from it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "emulator/analysis/launch_trace.h"
#include "emulator/analysis/region_table.h"
#include "emulator/interpreter/execution_state.h"

namespace emulator {

// Returns the size of one element of `request`, which is less than `request.bytes` if the access is vectorized.
unsigned get_element_bytes(const MemoryRequest& request);

// It must receive the events of exactly one block, whose warps are traced.
class FlowTracker : public Observer {
 public:
  explicit FlowTracker(RegionTable& regions) : regions_(regions) {}

  void on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_access(Warp& warp, const MemoryRequest& request) override;
  void on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                  const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) override;
  void on_block_barrier(Block& /*block*/) override { ++barrier_count_; }

  // Returns the graph, which is empty if no thread has used a value of another thread.
  FlowGraph take_graph();

 private:
  // The nodes from which a value is computed. Copies of a value share one Provenance, so that all of them refer to the
  // value's own node once it has one. A null pointer stands for a constant or an index.
  struct Provenance {
    std::vector<std::uint32_t> nodes;  // Sorted.
    bool has_input = false;
    bool is_loaded = false;  // The value is an unchanged copy of a node in memory.
  };
  using Value = std::shared_ptr<Provenance>;
  using Register = std::array<Value, kLanes>;

  Register& get_register(const Warp& warp, Slot slot);
  Value combine_values(const Value& first, const Value& second);
  void propagate_values(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void load_values(Warp& warp, const MemoryRequest& request);
  void store_values(Warp& warp, const MemoryRequest& request, std::size_t element_index);
  void publish_register(const Warp& warp, const Instruction& instruction, LaneMask lanes, Register& values);
  std::size_t find_step(FlowStep step, LaneMask lanes, const Register& values);
  Value add_node(FlowNode node, const Value& value);
  bool check_limits();

  RegionTable& regions_;
  FlowGraph graph_;
  std::map<std::tuple<std::uint64_t, unsigned, EventKind, RegionIndex>, std::size_t> step_indices_;
  std::unordered_map<std::uint64_t, Register> registers_;  // By warp, frame and slot.
  std::map<const std::byte*, Value> memory_;               // By the address of a word, or of a narrower element.
  std::uint64_t barrier_count_ = 0;
  std::size_t edge_count_ = 0;
  std::size_t operation_count_ = 0;
  bool has_exchange_ = false;
};

}  // namespace emulator
