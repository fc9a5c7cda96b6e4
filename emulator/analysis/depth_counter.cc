#include "emulator/analysis/depth_counter.h"

#include <algorithm>
#include <cstring>

namespace emulator {
namespace {

std::uint64_t read_value_bits(const std::byte* data, unsigned bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, data, std::min<std::size_t>(bytes, sizeof bits));
  return bits;
}

// Returns whether a thread executes the atomic operation of `info` to wait for another, as a lock does. The threads of
// any other atomic operation, such as a sum or a retried compare-and-swap, could run in any order.
bool is_waiting_atomic(const InstructionInfo& info, std::uint64_t operand, bool is_retrying) {
  const ResultUse& use = info.result_use;
  if (info.order.update == MemoryOrder::kArithmetic) return use.controls_loop && operand == 0;
  return use.controls_branch && !use.is_compare_operand && !is_retrying;
}

}  // namespace

std::uint32_t DepthCounter::WarpState::find_max_depth(LaneMask lanes) const {
  std::uint32_t max_depth = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) max_depth = std::max(max_depth, depth[lane] * (lanes >> lane & 1));
  return max_depth;
}

void DepthCounter::WarpState::raise_depth(LaneMask lanes, std::uint32_t min_depth) {
  assign_lanes(depth.data(), lanes,
               [&](unsigned lane) { return depth_at_last_read[lane] = std::max(depth[lane], min_depth); });
}

void DepthCounter::WarpState::pass_barrier(LaneMask lanes, std::uint32_t barrier_depth) {
  raise_depth(lanes, barrier_depth);
  for_each_lane(lanes & ~busy_lanes, [&](unsigned lane) { work[lane] = work_at_last_barrier[lane]; });
  assign_lanes(work_at_last_barrier.data(), lanes, [&](unsigned lane) { return work[lane]; });
  busy_lanes &= ~lanes;
}

void DepthCounter::on_block_start(Block& block) {
  warps_.resize(std::max(warps_.size(), block.warps.back().resident_index + 1));
  if (graph_.is_abandoned()) return;
  for (const Region& region : block.shared_regions) graph_.clear_shared_cells(region);
  for (Warp& warp : block.warps) {
    warp.is_traced = true;
    WarpState& state = warps_[warp.resident_index];
    state = {};
    state.depth.fill(graph_.depth());
  }
}

void DepthCounter::on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (graph_.is_abandoned()) return;
  graph_.count_instruction();
  WarpState& state = warps_[warp.resident_index];
  assign_lanes(state.work.data(), warp.current.lanes, [&](unsigned lane) { return state.work[lane] + 1; });
  assign_lanes(state.depth.data(), warp.current.lanes, [&](unsigned lane) { return state.depth[lane] + 1; });
  const InstructionInfo& info = *instruction.info;
  if (info.role == Role::kReturn) max_depth_ = std::max(max_depth_, state.find_max_depth(lanes));
  // Of the warp functions, only __syncwarp has no result.
  if ((info.role != Role::kShuffle && info.role != Role::kVote) || info.destination_count == 0) return;
  state.raise_depth(lanes, state.find_max_depth(lanes));
  state.busy_lanes |= lanes;
  for_each_lane(lanes, [&](unsigned lane) {
    graph_.add_edge(state.threads[lane], state.work[lane], state.threads[get_first_lane(lanes)]);
  });
}

void DepthCounter::on_unpadded_access(Warp& warp, const MemoryRequest& request) {
  const Region& region = *request.region;
  if (graph_.is_abandoned() || region.kind == MemoryKind::kLocal || region.kind == MemoryKind::kConstant) return;
  if (request.instruction->info->role == Role::kAtomic) return record_atomics(warp, request);
  WarpState& state = warps_[warp.resident_index];
  const bool is_load = request.kind == AccessKind::kLoad;
  const bool is_input = is_load && graph_.is_input(region);
  for_each_lane(request.lanes, [&](unsigned lane) {
    const LaneAccess access{state, request, lane, graph_.find_cells(region, request.get_offset(lane), request.bytes)};
    is_load ? record_load(access, is_input) : record_store(access, state.depth[lane]);
  });
}

void DepthCounter::record_load(const LaneAccess& access, bool is_input) {
  const auto& [state, request, lane, cells] = access;
  const LaneMask lane_bit = LaneMask{1} << lane;
  const InstructionInfo& info = *request.instruction->info;
  const bool is_repeated = std::exchange(state.last_read[lane], request.get_data(lane)) == request.get_data(lane);
  if (!is_repeated) state.busy_lanes |= lane_bit;
  if (is_repeated && info.order.strength != MemoryOrder::kWeak) {
    state.work[lane] = state.work_at_last_read[lane];
    state.depth[lane] = state.depth_at_last_read[lane];
  }
  state.work_at_last_read[lane] = state.work[lane];
  const std::uint32_t value_depth = graph_.record_read(cells, state.threads[lane], state.work[lane], is_input);
  const bool is_retrying = info.result_use.is_compare_operand;
  state.retrying_lanes = is_retrying ? state.retrying_lanes | lane_bit : state.retrying_lanes & ~lane_bit;
  state.raise_depth(lane_bit, is_retrying ? 0 : value_depth + 1);
}

void DepthCounter::record_store(const LaneAccess& access, std::uint32_t value_depth) {
  const auto& [state, request, lane, cells] = access;
  graph_.record_write(*request.region, cells, state.threads[lane], state.work[lane], value_depth);
  state.last_read[lane] = nullptr;
  state.busy_lanes |= LaneMask{1} << lane;
}

void DepthCounter::record_atomics(Warp& warp, const MemoryRequest& request) {
  WarpState& state = warps_[warp.resident_index];
  const InstructionInfo& info = *request.instruction->info;
  const Operands operands(request.instruction->slots, warp.current.frame->registers());
  // The lanes execute in order after this event, so a lane sees what the previous waiting one writes.
  const std::byte* last_data = nullptr;
  std::uint64_t value = 0;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const auto read_operand = [&](std::size_t index) {
      return read_value_bits(operands.get<std::byte>(index) + std::size_t{lane} * std::max(request.bytes, 4U),
                             request.bytes);
    };
    const LaneAccess access{state, request, lane,
                            graph_.find_cells(*request.region, request.get_offset(lane), request.bytes)};
    if (!access.cells.empty()) count_atomic(access.cells.front());
    const std::uint64_t operand = read_operand(2);
    if (!is_waiting_atomic(info, operand, has_lane(state.retrying_lanes, lane))) {
      const std::uint32_t value_depth = graph_.record_read(access.cells, state.threads[lane], state.work[lane], false);
      return record_store(access, std::max(value_depth, state.depth[lane]));
    }

    record_load(access, false);
    if (std::exchange(last_data, request.get_data(lane)) != request.get_data(lane)) {
      value = read_value_bits(last_data, request.bytes);
    }
    const std::uint64_t old_value = value;
    if (info.order.update == MemoryOrder::kExchange) value = operand;
    if (info.order.update == MemoryOrder::kCompareAndSwap && value == operand) value = read_operand(3);
    if (value != old_value) record_store(access, state.depth[lane]);
  });
}

void DepthCounter::count_atomic(DependencyCell& cell) {
  if (cell.depth <= graph_.depth()) {
    cell.depth = graph_.depth() + 1;
    cell.atomic_count = 0;
  }
  max_atomic_count_ = std::max(max_atomic_count_, ++cell.atomic_count);
}

void DepthCounter::on_warp_barrier(Warp& warp, LaneMask lanes) {
  WarpState& state = warps_[warp.resident_index];
  state.pass_barrier(lanes, state.find_max_depth(lanes));
}

void DepthCounter::on_block_barrier(Block& block) {
  if (graph_.is_abandoned()) return;
  SyncToken token;
  for (Warp& warp : block.warps) on_release(warp, warp.live_lanes, token);
  for (Warp& warp : block.warps) on_acquire(warp, warp.live_lanes, token);
}

void DepthCounter::on_release(Warp& warp, LaneMask lanes, SyncToken& token) {
  token.depth = std::max(token.depth, warps_[warp.resident_index].find_max_depth(lanes));
}

void DepthCounter::on_acquire(Warp& warp, LaneMask lanes, const SyncToken& token) {
  warps_[warp.resident_index].pass_barrier(lanes, token.depth);
}

}  // namespace emulator
