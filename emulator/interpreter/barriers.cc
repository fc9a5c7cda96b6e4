#include "emulator/interpreter/barriers.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

// The options of a block barrier. Its operands are the result, the barrier's index, the thread count and a predicate.
enum BarrierReduction : std::uint8_t { kNoReduction, kCountTrue, kAllTrue, kAnyTrue };

BlockBarrier& get_barrier(Block& block, const Path& path) {
  return block.barriers[path.last_operands().get<std::uint32_t>(1)[get_first_lane(path.lanes)] % block.barriers.size()];
}

void resume_paths(Warp& warp, Wait wait) {
  for (Path& path : warp.paths) {
    if (path.wait != wait) continue;
    path.wait = Wait::kNone;
    warp.is_runnable = true;
    warp.block->has_woken_warps = true;
  }
}

void reduce_predicates(Block& block, std::uint32_t warps) {
  unsigned thread_count = 0;
  unsigned true_count = 0;
  for_each_lane(warps, [&](unsigned index) {
    for (const Path& path : block.warps[index].paths) {
      thread_count += count_lanes(path.lanes);
      true_count += count_lanes(path.lanes & *path.last_operands().get<LaneMask>(3));
    }
  });
  for_each_lane(warps, [&](unsigned index) {
    for (const Path& path : block.warps[index].paths) {
      auto* const result = path.last_operands().get<std::uint32_t>(0);
      const std::uint32_t reduction = path.last_instruction().options;
      if (reduction == kAllTrue || reduction == kAnyTrue) {
        const bool is_true = reduction == kAllTrue ? true_count == thread_count : true_count != 0;
        assign_predicate(result, path.lanes, is_true ? kAllLanes : 0);
      } else {
        assign_lanes(result, path.lanes, [&](unsigned /*lane*/) { return true_count; });
      }
    }
  });
}

void release_if_complete(Block& block, BlockBarrier& barrier) {
  const unsigned expected_count =
      barrier.expected_warp_count != 0 ? barrier.expected_warp_count : block.live_warp_count;
  if (barrier.arrived_warp_count < expected_count || barrier.arrived_warp_count == 0) return;
  const std::uint32_t warps = std::exchange(barrier.waiting_warps, 0);
  barrier.arrived_warp_count = 0;
  block.waiting_warp_count -= count_lanes(warps);
  if (warps == 0) return;
  const Warp& first_warp = block.warps[get_first_lane(warps)];
  if (first_warp.paths.front().last_instruction().options != kNoReduction) reduce_predicates(block, warps);
  const Worker& worker = *first_warp.worker;
  if (count_lanes(warps) == block.live_warp_count && barrier.token.node == 0) {
    worker.notify(&Observer::on_block_barrier, block);
  } else {
    for_each_lane(warps, [&](unsigned index) {
      worker.notify(&Observer::on_release, block.warps[index], block.warps[index].live_lanes, barrier.token);
    });
    for_each_lane(warps, [&](unsigned index) {
      worker.notify(&Observer::on_acquire, block.warps[index], block.warps[index].live_lanes, barrier.token);
    });
    barrier.token = {};
  }
  for_each_lane(warps, [&](unsigned index) {
    block.warps[index].has_arrived = false;
    resume_paths(block.warps[index], Wait::kBlockBarrier);
  });
}

void count_arrival(Block& block, BlockBarrier& barrier, const Path& path) {
  const unsigned warp_count = path.last_operands().get<std::uint32_t>(2)[get_first_lane(path.lanes)] / kLanes;
  barrier.expected_warp_count = warp_count == block.warps.size() ? 0 : warp_count;
  ++barrier.arrived_warp_count;
  release_if_complete(block, barrier);
}

void wait_at_barrier(Operands /*operands*/, LaneMask /*lanes*/, const Instruction& /*instruction*/, Warp& warp) {
  warp.current.wait = Wait::kBlockBarrier;
}

void arrive_without_waiting(Operands /*operands*/, LaneMask lanes, const Instruction& /*instruction*/, Warp& warp) {
  BlockBarrier& barrier = get_barrier(*warp.block, warp.current);
  warp.worker->notify(&Observer::on_release, warp, lanes, barrier.token);
  count_arrival(*warp.block, barrier, warp.current);
}

void count_cluster_arrivals(Cluster& cluster, unsigned thread_count) {
  cluster.pending_thread_count -= thread_count;
  if (cluster.pending_thread_count != 0 || thread_count == 0) return;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) {
      cluster.pending_thread_count += count_lanes(warp.live_lanes);
      if (std::exchange(warp.cluster_arrived_lanes, 0) == 0) continue;
      for (Path& path : warp.paths) path.next -= path.wait == Wait::kClusterBarrier ? 1 : 0;  // It waits again.
      resume_paths(warp, Wait::kClusterBarrier);
    }
  }
}

// `instruction.options` is 1 if the arrival has release semantics.
void arrive_at_cluster_barrier(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  Cluster& cluster = *warp.block->cluster;
  if (instruction.options != 0) warp.worker->notify(&Observer::on_release, warp, lanes, cluster.token);
  const LaneMask new_lanes = lanes & ~warp.cluster_arrived_lanes;
  warp.cluster_arrived_lanes |= lanes;
  count_cluster_arrivals(cluster, count_lanes(new_lanes));
}

void wait_at_cluster_barrier(Operands /*operands*/, LaneMask lanes, const Instruction& /*instruction*/, Warp& warp) {
  if ((warp.cluster_arrived_lanes & lanes) != 0) {
    warp.current.wait = Wait::kClusterBarrier;
  } else {
    warp.worker->notify(&Observer::on_acquire, warp, lanes, warp.block->cluster->token);
  }
}

void execute_fence(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (warp.worker->is_concurrent) std::atomic_thread_fence(std::memory_order_seq_cst);
  warp.worker->notify(&Observer::on_fence, warp, lanes, static_cast<Scope>(instruction.options));
}

// The previous grid has completed, because launches run one at a time.
void wait_for_dependency(Operands /*operands*/, LaneMask /*lanes*/, const Instruction& /*instruction*/, Warp& warp) {
  warp.block->has_waited_for_dependency = true;
}

void ignore_hint(Operands /*operands*/, LaneMask /*lanes*/, const Instruction& /*instruction*/, Warp& /*warp*/) {}

std::optional<Semantics> select_block_barrier(const ptx::Instruction& instruction) {
  const bool reduces = instruction.has_modifier("red");
  std::span operands(instruction.operands);
  if (operands.size() < (reduces ? 3U : 1U) || instruction.has_modifier("warp")) return std::nullopt;
  const BarrierReduction reduction = !reduces                           ? kNoReduction
                                     : instruction.has_modifier("popc") ? kCountTrue
                                     : instruction.has_modifier("and")  ? kAllTrue
                                                                        : kAnyTrue;
  const TypedOperand result{reduces ? operands.front() : ptx::Operand{},
                            reduction > kCountTrue ? kPredicateType : kWordType};
  const TypedOperand predicate{reduces ? operands.back() : make_literal(0), kPredicateType};
  if (reduces) operands = operands.subspan(1, operands.size() - 2);
  return Semantics{.handler = instruction.has_modifier("arrive") ? arrive_without_waiting : wait_at_barrier,
                   .destinations = {result},
                   .sources = {{operands[0], kWordType},
                               {operands.size() > 1 ? operands[1] : make_literal(0), kWordType},
                               predicate},
                   .options = reduction,
                   .dataflow = Dataflow::kCustom,
                   .control = Control::kPaths};
}

}  // namespace

void arrive_at_block_barrier(Warp& warp) {
  if (warp.has_arrived || warp.paths.front().wait != Wait::kBlockBarrier) return;
  BlockBarrier& barrier = get_barrier(*warp.block, warp.paths.front());
  for (auto path = warp.paths.begin() + 1; path != warp.paths.end(); ++path) {
    if (path->wait != Wait::kBlockBarrier || &get_barrier(*warp.block, *path) != &barrier) return;
  }
  warp.has_arrived = true;
  ++warp.block->waiting_warp_count;
  barrier.waiting_warps |= 1U << warp.index;
  count_arrival(*warp.block, barrier, warp.paths.front());
}

void leave_barriers(Warp& warp, LaneMask lanes) {
  Block& block = *warp.block;
  count_cluster_arrivals(*block.cluster, count_lanes(lanes & ~warp.cluster_arrived_lanes));
  if (warp.live_lanes != 0) return;
  if (--block.live_warp_count == 0) {
    for (Region& region : block.shared_regions) region.is_freed = true;
  } else if (block.waiting_warp_count != 0) {
    for (BlockBarrier& barrier : block.barriers) release_if_complete(block, barrier);
  }
}

std::optional<Semantics> select_barrier(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  const std::string_view opcode = instruction.opcode;
  const auto make_semantics = [](Handler handler, std::uint32_t options = 0, Control control = Control::kNone) {
    return Semantics{.handler = handler, .options = options, .dataflow = Dataflow::kCustom, .control = control};
  };
  if (opcode == "barrier" && instruction.has_modifier("cluster")) {
    return make_semantics(instruction.has_modifier("arrive") ? arrive_at_cluster_barrier : wait_at_cluster_barrier,
                          instruction.has_modifier("relaxed") ? 0 : 1, Control::kPaths);
  }
  if (opcode == "bar" || opcode == "barrier") return select_block_barrier(instruction);
  if ((opcode == "fence" || opcode == "membar") && !instruction.has_modifier("proxy")) {
    return make_semantics(execute_fence,
                          std::to_underlying(instruction.has_modifier("cta") ? Scope::kBlock : Scope::kDevice));
  }
  if (opcode == "griddepcontrol" && instruction.has_modifier("wait")) return make_semantics(wait_for_dependency);
  constexpr std::array<std::string_view, 10> kHints{"fence",   "membar",    "griddepcontrol", "nanosleep",
                                                    "pmevent", "prefetch",  "prefetchu",      "applypriority",
                                                    "discard", "setmaxnreg"};
  if (std::ranges::contains(kHints, opcode)) return make_semantics(ignore_hint);
  if (opcode == "createpolicy" && !instruction.operands.empty()) {
    return make_arithmetic_semantics("mov.u64", {instruction.operands[0], make_literal(0)});
  }
  return std::nullopt;
}

}  // namespace emulator
