// The special registers, such as %tid.x.
#include <map>

#include "emulator/core/settings.h"
#include "emulator/interpreter/address_windows.h"
#include "emulator/interpreter/execution_state.h"
#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

// Returns the value of a special register in `lane`. `dimension` is 0, 1 or 2 for the suffix .x, .y or .z.
using Getter = std::uint64_t (*)(Warp& warp, unsigned lane, std::uint32_t dimension);

template <class T, Getter GetValue>
void read_special_register(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const std::uint32_t dimension = instruction.options;
  assign_lanes(operands.get<T>(0), lanes,
               [&](unsigned lane) { return static_cast<T>(GetValue(warp, lane, dimension)); });
}

template <class T, Getter GetValue>
void read_uniform_register(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto value = static_cast<T>(GetValue(warp, 0, instruction.options));
  assign_lanes(operands.get<T>(0), lanes, [&](unsigned /*lane*/) { return value; });
}

const LaunchConfig& get_config(const Warp& warp) { return warp.worker->grid.config; }

// The clock advances with each read, so that a loop which waits for it ends soon.
std::uint64_t read_clock(Warp& warp, unsigned /*lane*/, std::uint32_t /*dimension*/) {
  return (warp.worker->clock += 512) + warp.worker->instruction_count;
}

struct SpecialRegister {
  Handler handler;
  bool is_launch_invariant = false;
  ptx::Type type = kWordType;
};

#define GETTER(value)                                             \
  [](Warp& warp [[maybe_unused]], unsigned lane [[maybe_unused]], \
     std::uint32_t dimension [[maybe_unused]]) -> std::uint64_t { return (value); }
#define PER_LANE(value) {read_special_register<std::uint32_t, GETTER(value)>}
#define PER_WARP(value) {read_uniform_register<std::uint32_t, GETTER(value)>}
#define PER_LAUNCH(value) {read_uniform_register<std::uint32_t, GETTER(value)>, true}

const std::map<std::string_view, SpecialRegister>& get_special_registers() {
  static const auto& registers = *new std::map<std::string_view, SpecialRegister>{
      {"%tid", PER_LANE(warp.thread_index[dimension][lane])},
      {"%laneid", PER_LANE(lane)},
      {"%lanemask_eq", PER_LANE(1U << lane)},
      {"%lanemask_lt", PER_LANE((1U << lane) - 1)},
      {"%lanemask_le", PER_LANE((2U << lane) - 1)},
      {"%lanemask_ge", PER_LANE(kAllLanes << lane)},
      {"%lanemask_gt", PER_LANE(~1U << lane)},
      {"%warpid", PER_WARP(warp.index)},
      {"%ctaid", PER_WARP(warp.block->index[dimension])},
      {"%smid", PER_WARP(warp.block->linear_index % kMultiprocessorCount)},
      {"%clusterid", PER_WARP(warp.block->cluster->index[dimension])},
      {"%cluster_ctaid", PER_WARP(warp.block->index[dimension] % get_config(warp).cluster[dimension])},
      {"%cluster_ctarank", PER_WARP(warp.block->cluster_rank)},
      {"%ntid", PER_LAUNCH(get_config(warp).block[dimension])},
      {"%nctaid", PER_LAUNCH(get_config(warp).grid[dimension])},
      {"%nclusterid", PER_LAUNCH(get_config(warp).grid[dimension] / get_config(warp).cluster[dimension])},
      {"%cluster_nctaid", PER_LAUNCH(get_config(warp).cluster[dimension])},
      {"%cluster_nctarank", PER_LAUNCH(compute_volume(get_config(warp).cluster))},
      {"%nwarpid", PER_LAUNCH(64)},
      {"%nsmid", PER_LAUNCH(kMultiprocessorCount)},
      {"%dynamic_smem_size", PER_LAUNCH(get_config(warp).dynamic_shared_bytes)},
      {"%total_smem_size",
       PER_LAUNCH(get_config(warp).dynamic_shared_bytes + warp.worker->grid.program.static_shared_bytes)},
      {"%reserved_smem_offset_1", PER_LAUNCH(make_shared_address(kReservedSharedIndex, 0))},
      {"%envreg1", PER_LAUNCH(warp.worker->grid.workspace_address >> 32)},
      {"%envreg2", PER_LAUNCH(warp.worker->grid.workspace_address)},
      {"%clock", {read_uniform_register<std::uint32_t, read_clock>}},
      {"%globaltimer_lo", {read_uniform_register<std::uint32_t, read_clock>}},
      {"%clock64", {read_uniform_register<std::uint64_t, read_clock>, false, kDoubleWordType}},
      {"%globaltimer", {read_uniform_register<std::uint64_t, read_clock>, false, kDoubleWordType}},
      {"%gridid", {read_uniform_register<std::uint64_t, GETTER(get_statistics().launch_count)>, true, kDoubleWordType}},
  };
  return registers;
}

#undef PER_LAUNCH
#undef PER_WARP
#undef PER_LANE
#undef GETTER

}  // namespace

std::optional<Semantics> select_special_register(std::string_view name, const ptx::Operand& destination) {
  std::uint32_t dimension = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    dimension = static_cast<std::uint32_t>(name.back() - 'x');
    name.remove_suffix(2);
  }
  const auto entry = get_special_registers().find(name);
  if (entry == get_special_registers().end()) return std::nullopt;
  return Semantics{.handler = entry->second.handler,
                   .destinations = {{destination, entry->second.type}},
                   .options = dimension,
                   .dataflow = Dataflow::kCustom,
                   .is_launch_invariant = entry->second.is_launch_invariant};
}

}  // namespace emulator
