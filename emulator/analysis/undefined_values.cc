#include "emulator/analysis/undefined_values.h"

#include <algorithm>

namespace emulator {
namespace {

constexpr std::size_t kSlotAlignment = 64;

}  // namespace

void UndefinedValueTracker::on_block_start(Block& block) {
  warps_.resize(std::max(warps_.size(), block.warps.back().resident_index + 1));
  for (Region& region : block.shared_regions) region.initialized_bytes.clear();
  for (Warp& warp : block.warps) {
    warp.local_memory.initialized_bytes.clear();
    WarpState& state = warps_[warp.resident_index];
    if (std::exchange(state.tainted_register_count, 0) != 0) state.frames.clear();
  }
}

void UndefinedValueTracker::on_frame_start(Warp& warp, Frame& frame) {
  if (frame.routine->is_library_code) return;
  for (const auto& [slot, bytes] : frame.routine->undefined_registers)
    write_taint(warp, slot, frame.lanes, {frame.lanes});
}

UndefinedValueTracker::Taint UndefinedValueTracker::read_taint(const Warp& warp, Slot slot, const Instruction& reader,
                                                               LaneMask lanes) {
  auto& frames = warps_[warp.resident_index].frames;
  const std::size_t frame_index = warp.current.frame->index;
  if (slot >= kMaxFrameBytes || frame_index >= frames.size() || slot / kSlotAlignment >= frames[frame_index].size())
    return {};
  Taint taint = frames[frame_index][slot / kSlotAlignment];
  taint.lanes &= lanes;
  taint.partial_lanes &= lanes;
  // An unassigned register has no source line, so its origin is the first instruction that does more than copy it.
  if (taint.lanes != 0 && taint.origin == 0 && reader.info->dataflow != Dataflow::kCopy) {
    taint.origin =
        add_origin({UndefinedOrigin::kRegister, &reader, &warp, warp.block->linear_index, get_first_lane(taint.lanes)});
  }
  return taint;
}

void UndefinedValueTracker::write_taint(Warp& warp, Slot slot, LaneMask lanes, Taint taint) {
  WarpState& state = warps_[warp.resident_index];
  const Frame& frame = *warp.current.frame;
  if (frame.index >= state.frames.size()) state.frames.resize(frame.index + 1);
  std::vector<Taint>& taints = state.frames[frame.index];
  if (slot / kSlotAlignment >= taints.size()) taints.resize(frame.routine->frame_bytes / kSlotAlignment);
  Taint& target = taints[slot / kSlotAlignment];
  state.tainted_register_count -= target.is_empty() ? 0U : 1U;
  const bool is_new = ((taint.lanes | taint.partial_lanes) & lanes) != 0;
  target = {(target.lanes & ~lanes) | (taint.lanes & lanes),
            (target.partial_lanes & ~lanes) | (taint.partial_lanes & lanes),
            is_new ? taint.is_computed : target.is_computed, is_new ? taint.origin : target.origin};
  state.tainted_register_count += target.is_empty() ? 0U : 1U;
  warp.is_traced = state.tainted_register_count != 0 || (keeps_tracing_ && warp.is_traced);
}

UndefinedValueTracker::Taint UndefinedValueTracker::combine_sources(const Warp& warp, const Instruction& instruction,
                                                                    LaneMask lanes) {
  const InstructionInfo& info = *instruction.info;
  const Operands operands(instruction.slots, warp.current.frame->registers());
  const std::size_t first_source = info.destination_count;
  Taint result;
  LaneMask defined_lanes = 0;  // The result is defined in these whatever the other sources are.
  for (std::size_t index = first_source; index < info.operand_types.size(); ++index) {
    Taint source = read_taint(warp, instruction.slots[index], instruction, lanes);
    if (info.dataflow == Dataflow::kSelect && index < first_source + 2) {
      const LaneMask predicate = *operands.get<LaneMask>(first_source + 2);
      source.lanes &= index == first_source ? predicate : ~predicate;
      source.partial_lanes &= index == first_source ? predicate : ~predicate;
    } else if (info.dataflow == Dataflow::kAnd || info.dataflow == Dataflow::kOr) {
      const LaneMask value = *operands.get<LaneMask>(index);
      defined_lanes |= ~source.lanes & (info.dataflow == Dataflow::kOr ? value : ~value);
    } else if (info.dataflow == Dataflow::kBitwise) {
      if (instruction.slots[index] < kMaxFrameBytes) defined_lanes |= ~source.lanes;
      source.partial_lanes = 0;
    } else if (info.dataflow == Dataflow::kArithmetic) {
      const bool uses_all_bytes = origins_[source.origin].bytes == info.operand_types[index].bytes();
      source = {source.lanes | (uses_all_bytes ? source.partial_lanes : 0), 0, true, source.origin};
    }
    if (source.is_empty()) continue;
    result = {result.lanes | source.lanes, result.partial_lanes | source.partial_lanes,
              result.is_computed || source.is_computed, result.lanes != 0 ? result.origin : source.origin};
  }
  result.lanes &= ~defined_lanes;
  return result;
}

void UndefinedValueTracker::on_instruction(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  WarpState& state = warps_[warp.resident_index];
  if (state.tainted_register_count == 0) return;
  const InstructionInfo& info = *instruction.info;
  if (instruction.is_guarded) {
    const LaneMask path_lanes = warp.current.lanes;
    check_use(warp, instruction, read_taint(warp, instruction.guard, instruction, path_lanes), path_lanes,
              "in a condition");
  }
  const auto read_source = [&](std::size_t index) {
    return read_taint(warp, instruction.slots[info.destination_count + index], instruction, lanes);
  };
  Taint result;
  if (info.dataflow != Dataflow::kCustom) {
    result = combine_sources(warp, instruction, lanes);
  } else if (info.role == Role::kShuffle) {
    state.shuffle_source = read_source(0);
  } else if (info.role == Role::kLoad || info.role == Role::kStore || info.role == Role::kAtomic) {
    check_use(warp, instruction, read_source(0), lanes, "in an address");
    if (info.role == Role::kAtomic) check_use(warp, instruction, read_source(1), lanes, "in an atomic operation");
  }
  for (std::size_t index = 0; index < info.destination_count; ++index)
    write_taint(warp, instruction.slots[index], lanes, result);
  if (info.role == Role::kShuffle && !state.shuffle_source.is_empty()) warp.is_traced = true;
}

void UndefinedValueTracker::on_shuffle(Warp& warp, const Instruction& instruction, LaneMask lanes,
                                       const LaneArray<std::uint32_t>& source_lanes, LaneMask undefined_lanes) {
  const Taint source = std::exchange(warps_[warp.resident_index].shuffle_source, {});
  Taint result{0, 0, source.is_computed, source.origin};
  for_each_lane(source.lanes != 0 ? lanes : 0,
                [&](unsigned lane) { result.lanes |= (has_lane(source.lanes, source_lanes[lane]) ? 1U : 0U) << lane; });
  if (undefined_lanes != 0 && !instruction.info->is_library_code) {
    const unsigned lane = get_first_lane(undefined_lanes);
    result = {result.lanes | undefined_lanes, 0, true,
              add_origin({UndefinedOrigin::kShuffle, &instruction, &warp, warp.block->linear_index, lane, nullptr,
                          source_lanes[lane]})};
  }
  write_taint(warp, instruction.slots[0], lanes, result);
}

void UndefinedValueTracker::on_access(Warp& warp, const MemoryRequest& request) {
  ByteSet& initialized_bytes = request.region->initialized_bytes;
  const bool is_clean = initialized_bytes.is_full();
  if (request.kind != AccessKind::kStore && !is_clean) check_load(warp, request);
  if (request.kind == AccessKind::kLoad) return;
  if (!is_clean) request.for_each_range([&](ByteRange range) { initialized_bytes.insert(range); });
  if (request.instruction->info->role == Role::kStore && warps_[warp.resident_index].tainted_register_count != 0) {
    check_store(warp, request);
  }
}

void UndefinedValueTracker::check_load(Warp& warp, const MemoryRequest& request) {
  const Instruction& instruction = *request.instruction;
  const InstructionInfo& info = *instruction.info;
  const Region& region = *request.region;
  // CCCL's algorithms process the unused items of a partial tile, and discard the results.
  if (info.is_library_code && region.kind >= MemoryKind::kShared) return;
  std::size_t initialized_count = 0;
  request.for_each_range([&](ByteRange range) { initialized_count += region.initialized_bytes.count(range); });
  if (initialized_count == std::size_t{request.bytes} * count_lanes(request.lanes)) return;
  if (info.role != Role::kLoad && info.role != Role::kAtomic) return;
  if (info.order.update == MemoryOrder::kExchange && !info.result_use.is_used) return;

  const auto element_bytes = static_cast<unsigned>(request.bytes / info.destination_count);
  for (std::size_t index = 0; index < info.destination_count; ++index) {
    Taint taint;
    const auto get_offset = [&](unsigned lane) { return request.get_offset(lane) + index * element_bytes; };
    for_each_lane(request.lanes, [&](unsigned lane) {
      const std::size_t count = region.initialized_bytes.count({get_offset(lane), get_offset(lane) + element_bytes});
      if (count < element_bytes) (count == 0 ? taint.lanes : taint.partial_lanes) |= LaneMask{1} << lane;
    });
    if (taint.is_empty()) continue;
    const unsigned lane = get_first_lane(taint.lanes != 0 ? taint.lanes : taint.partial_lanes);
    const auto stored_origin = stored_origins_.find(region.data + get_offset(lane));
    taint.origin = stored_origin != stored_origins_.end()
                       ? stored_origin->second
                       : add_origin({UndefinedOrigin::kMemory, &instruction, &warp, warp.block->linear_index, lane,
                                     &region, get_offset(lane), element_bytes});
    if (info.role == Role::kLoad) {
      write_taint(warp, instruction.slots[index], request.lanes, taint);
    } else {
      // A compare-and-swap of a word may update only one initialized byte of it.
      if (info.order.update != MemoryOrder::kCompareAndSwap) taint.lanes |= taint.partial_lanes;
      check_use(warp, instruction, taint, request.lanes, "in an atomic operation");
    }
  }
}

void UndefinedValueTracker::check_store(Warp& warp, const MemoryRequest& request) {
  const Instruction& instruction = *request.instruction;
  Region& region = *request.region;
  const std::size_t element_count = instruction.info->operand_types.size() - 1;
  const std::size_t element_bytes = request.bytes / element_count;
  const bool is_global = region.kind < MemoryKind::kShared;
  Taint whole_value{request.lanes};
  for (std::size_t index = 0; index < element_count; ++index) {
    const Taint taint = read_taint(warp, instruction.slots[1 + index], instruction, request.lanes);
    whole_value.lanes &= taint.lanes;
    whole_value.origin = taint.origin;
    if (is_global && taint.is_computed) {
      check_use(warp, instruction, taint, request.lanes, "in a store to global memory");
    } else if (region.kind != MemoryKind::kManaged && region.kind != MemoryKind::kPinned) {
      for_each_lane(taint.lanes, [&](unsigned lane) {
        const std::size_t offset = request.get_offset(lane) + index * element_bytes;
        region.initialized_bytes.erase({offset, offset + element_bytes});
        stored_origins_[region.data + offset] = taint.origin;
      });
    }
  }
  // A compiler copies the padding of a struct with narrow stores, from unassigned registers, or within a vector.
  const bool may_be_padding =
      whole_value.lanes == 0 || request.bytes < 4 || origins_[whole_value.origin].kind == UndefinedOrigin::kRegister;
  if (is_global && !may_be_padding)
    check_use(warp, instruction, whole_value, request.lanes, "in a store to global memory");
}

void UndefinedValueTracker::check_use(const Warp& warp, const Instruction& instruction, const Taint& taint,
                                      LaneMask lanes, std::string_view use) {
  if ((taint.lanes & lanes) == 0) return;
  const UndefinedOrigin& origin = origins_[taint.origin];
  const bool involves_library = instruction.info->is_library_code || origin.instruction->info->is_library_code;
  if ((involves_library && !origin.is_global_memory()) || !reported_origins_.insert(origin.instruction).second) return;
  report_undefined_value(origin, warp, instruction,
                         origin.instruction == &instruction && origin.kind == UndefinedOrigin::kMemory ? "" : use);
}

std::uint32_t UndefinedValueTracker::add_origin(const UndefinedOrigin& origin) {
  const auto [entry, is_new] = origin_indices_.try_emplace({origin.instruction, origin.warp}, origins_.size());
  if (is_new) origins_.emplace_back();
  origins_[entry->second] = origin;
  return entry->second;
}

}  // namespace emulator
