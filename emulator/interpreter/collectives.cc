#include "emulator/interpreter/collectives.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>

#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

// Set in the options of an instruction that executes for lanes which arrived at different instructions.
constexpr std::uint32_t kHasGatheredOperands = 1U << 31;

// Executes a warp function for `lanes`, which include every live lane of each of their `masks`.
using Collective = void (*)(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& instruction,
                            Warp& warp);

// Returns the last operand of a warp function, which is each lane's member mask.
const LaneMask* get_member_masks(Operands operands, const Instruction& instruction) {
  return operands.get<LaneMask>(static_cast<std::size_t>(instruction.offset));
}

LaneMask find_required_lanes(const Warp& warp, const LaneMask* masks, LaneMask lanes) {
  if (lanes == warp.live_lanes) return lanes;
  LaneMask required_lanes = lanes;
  for_each_lane(lanes, [&](unsigned lane) { required_lanes |= masks[lane]; });
  return required_lanes & warp.live_lanes;
}

template <Collective Execute>
void execute_collective(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const LaneMask* const masks = get_member_masks(operands, instruction);
  const LaneMask excluded_lanes = lanes & find_zero_lanes([&](unsigned lane) { return masks[lane] & (1U << lane); });
  if (excluded_lanes != 0) [[unlikely]] {
    const unsigned lane = get_first_lane(excluded_lanes);
    report_finding(FindingKind::kDivergentBarrier, {get_full_site(warp, instruction)},
                   "Only the lanes in the mask may make the call; guard it with the condition that built the mask.",
                   [&] {
                     return fmt::format("{} calls a warp function with the mask {:#010x}, which excludes its own lane",
                                        describe_thread(warp, lane), masks[lane]);
                   });
  }
  if (find_required_lanes(warp, masks, lanes) != lanes) {
    warp.current.wait = Wait::kCollective;
    return;
  }
  Execute(operands, lanes, masks, instruction, warp);
}

enum class ShuffleMode : std::uint8_t { kUp, kDown, kButterfly, kIndex };

// The operands are the result, its predicate, the value, the lane argument and the packed clamp and segment mask.
template <ShuffleMode Mode>
void shuffle(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& instruction, Warp& warp) {
  const auto* const arguments = operands.get<std::int32_t>(3);
  const auto* const bounds = operands.get<std::int32_t>(4);
  LaneArray<std::uint32_t> source_lanes;
  const LaneMask in_range_lanes = find_zero_lanes([&](unsigned index) {
    const auto lane = static_cast<std::int32_t>(index);
    const std::int32_t argument = arguments[index] & 31;
    const std::int32_t segment_mask = bounds[index] >> 8 & 31;
    const std::int32_t limit = (lane & segment_mask) | (bounds[index] & 31 & ~segment_mask);
    const std::int32_t source = Mode == ShuffleMode::kUp          ? lane - argument
                                : Mode == ShuffleMode::kDown      ? lane + argument
                                : Mode == ShuffleMode::kButterfly ? lane ^ argument
                                                                  : (lane & segment_mask) | (argument & ~segment_mask);
    const bool is_in_range = Mode == ShuffleMode::kUp ? source >= limit : source <= limit;
    source_lanes[index] = static_cast<std::uint32_t>(is_in_range ? source : lane);
    return is_in_range ? 0U : 1U;
  });
  const LaneMask undefined_lanes =
      lanes & find_zero_lanes([&](unsigned lane) { return (masks[lane] & lanes) >> source_lanes[lane] & 1; });
  if ((undefined_lanes != 0 || warp.is_traced) && (instruction.options & kHasGatheredOperands) == 0) {
    warp.worker->notify(&Observer::on_shuffle, warp, instruction, lanes, source_lanes, undefined_lanes);
  }
  LaneArray<std::uint32_t> values;
  std::memcpy(&values, operands.get<std::uint32_t>(2), sizeof values);
  for_each_lane(~lanes, [&](unsigned lane) { values[lane] = 0; });
  assign_lanes(operands.get<std::uint32_t>(0), lanes, [&](unsigned lane) { return values[source_lanes[lane]]; });
  assign_predicate(operands.get<LaneMask>(1), lanes, in_range_lanes);
}

void vote_ballot(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
                 Warp& /*warp*/) {
  const LaneMask votes = *operands.get<LaneMask>(1) & lanes;
  assign_lanes(operands.get<LaneMask>(0), lanes, [&](unsigned lane) { return votes & masks[lane]; });
}

// The result is true if all the votes are true (with `AcceptsAll`), or if none is (with `AcceptsNone`). `IsNegated`
// inverts it.
template <bool AcceptsAll, bool AcceptsNone, bool IsNegated>
void vote(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
          Warp& /*warp*/) {
  const LaneMask votes = *operands.get<LaneMask>(1);
  const LaneMask all = AcceptsAll ? find_zero_lanes([&](unsigned lane) { return ~votes & lanes & masks[lane]; }) : 0;
  const LaneMask none = AcceptsNone ? find_zero_lanes([&](unsigned lane) { return votes & lanes & masks[lane]; }) : 0;
  assign_predicate(operands.get<LaneMask>(0), lanes, IsNegated ? ~(all | none) : all | none);
}

// The operands are the result, its predicate and the value.
template <class T, bool RequiresAll>
void match(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
           Warp& /*warp*/) {
  const T* const values = operands.get<T>(2);
  LaneArray<LaneMask> peers;
  LaneMask unanimous_lanes = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const LaneMask members = masks[lane] & lanes;
    peers[lane] = members & find_zero_lanes([&](unsigned other) { return values[other] == values[lane] ? 0U : 1U; });
    unanimous_lanes |= (peers[lane] == members ? 1U : 0U) << lane;
  });
  assign_lanes(operands.get<LaneMask>(0), lanes,
               [&](unsigned lane) { return !RequiresAll || has_lane(unanimous_lanes, lane) ? peers[lane] : 0; });
  assign_predicate(operands.get<LaneMask>(1), lanes, unanimous_lanes);
}

// Calls `visit` for each set of `lanes` that have the same member mask.
template <class Visit>
void for_each_group(LaneMask lanes, const LaneMask* masks, Visit visit) {
  while (lanes != 0) {
    const LaneMask mask = masks[get_first_lane(lanes)];
    const LaneMask group = lanes & find_zero_lanes([&](unsigned lane) { return masks[lane] ^ mask; });
    visit(group);
    lanes &= ~group;
  }
}

template <class T, auto Combine>
void reduce(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
            Warp& /*warp*/) {
  const T* const values = operands.get<T>(1);
  for_each_group(lanes, masks, [&](LaneMask group) {
    T result = values[get_first_lane(group)];
    for_each_lane(group & (group - 1), [&](unsigned lane) { result = Combine(result, values[lane]); });
    assign_lanes(operands.get<T>(0), group, [&](unsigned /*lane*/) { return result; });
  });
}

void elect(Operands operands, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
           Warp& /*warp*/) {
  for_each_group(lanes, masks, [&](LaneMask group) {
    assign_lanes(operands.get<unsigned>(0), group, [&](unsigned /*lane*/) { return get_first_lane(group); });
    assign_predicate(operands.get<LaneMask>(1), group, LaneMask{1} << get_first_lane(group));
  });
}

void synchronize_warp(Operands /*operands*/, LaneMask lanes, const LaneMask* masks, const Instruction& /*instruction*/,
                      Warp& warp) {
  if (warp.worker->observers.empty()) return;
  for_each_group(lanes, masks, [&](LaneMask group) { warp.worker->notify(&Observer::on_warp_barrier, warp, group); });
}

void read_active_mask(Operands operands, LaneMask lanes, const Instruction& /*instruction*/, Warp& /*warp*/) {
  assign_lanes(operands.get<LaneMask>(0), lanes, [&](unsigned /*lane*/) { return lanes; });
}

void copy_lanes(std::byte* destination, const std::byte* source, ptx::Type type, LaneMask lanes) {
  if (type.kind == ptx::Type::kPredicate) {
    return assign_predicate(reinterpret_cast<LaneMask*>(destination), lanes,
                            *reinterpret_cast<const LaneMask*>(source));
  }
  const std::size_t bytes = get_register_bytes(type) / kLanes;
  for_each_lane(lanes, [&](unsigned lane) { std::memcpy(destination + lane * bytes, source + lane * bytes, bytes); });
}

// Executes the warp function in which the paths with `lanes` wait. They may wait at different instructions of one form,
// so their operands are gathered into a temporary frame.
void execute_gathered(Warp& warp, const Path& first_path, LaneMask lanes) {
  const InstructionInfo& info = *first_path.last_instruction().info;
  std::vector<Constant> storage(info.operand_types.size());
  std::vector<Slot> slots(storage.size());
  for (std::size_t index = 0; index < slots.size(); ++index) slots[index] = index * sizeof(Constant);
  const Operands gathered(slots.data(), reinterpret_cast<std::byte*>(storage.data()));
  for (const Path& path : warp.paths) {
    for (std::size_t index = info.destination_count; index < slots.size() && (path.lanes & lanes) != 0; ++index) {
      copy_lanes(gathered.get<std::byte>(index), path.last_operands().get<std::byte>(index), info.operand_types[index],
                 path.lanes);
    }
  }
  Instruction instruction = first_path.last_instruction();
  instruction.options |= kHasGatheredOperands;
  warp.current = first_path;
  instruction.handler(gathered, lanes, instruction, warp);
  for (const Path& path : warp.paths) {
    for (std::size_t index = 0; index < info.destination_count && (path.lanes & lanes) != 0; ++index) {
      copy_lanes(path.last_operands().get<std::byte>(index), gathered.get<std::byte>(index), info.operand_types[index],
                 path.lanes);
    }
  }
}

// Returns the lanes with which `first_path` can execute its warp function, or 0 if some have not arrived.
LaneMask find_complete_group(const Warp& warp, const Path& first_path) {
  LaneMask group = first_path.lanes;
  for (LaneMask previous_group = 0; group != previous_group;) {
    previous_group = group;
    for (const Path& path : warp.paths) {
      if ((path.lanes & group) == 0) continue;
      if (path.wait != Wait::kCollective || path.last_instruction().handler != first_path.last_instruction().handler) {
        return 0;
      }
      const bool is_matrix_instruction = first_path.last_instruction().info->role == Role::kOther;
      if (is_matrix_instruction && (path.next != first_path.next || path.frame != first_path.frame)) return 0;
      group |= find_required_lanes(warp, get_member_masks(path.last_operands(), path.last_instruction()), path.lanes);
    }
  }
  return group;
}

Handler select_collective_handler(const ptx::Instruction& instruction) {
  using std::int32_t, std::uint32_t, std::uint64_t;
  constexpr auto kMin = [](auto a, auto b) { return std::min(a, b); };
  constexpr auto kMax = [](auto a, auto b) { return std::max(a, b); };
  static const auto& handlers = *new std::map<std::string_view, Handler>{
      {"shfl.sync.up.b32", execute_collective<shuffle<ShuffleMode::kUp>>},
      {"shfl.sync.down.b32", execute_collective<shuffle<ShuffleMode::kDown>>},
      {"shfl.sync.bfly.b32", execute_collective<shuffle<ShuffleMode::kButterfly>>},
      {"shfl.sync.idx.b32", execute_collective<shuffle<ShuffleMode::kIndex>>},
      {"vote.sync.ballot.b32", execute_collective<vote_ballot>},
      {"vote.sync.all.pred", execute_collective<vote<true, false, false>>},
      {"vote.sync.any.pred", execute_collective<vote<false, true, true>>},
      {"vote.sync.uni.pred", execute_collective<vote<true, true, false>>},
      {"match.sync.any.b32", execute_collective<match<uint32_t, false>>},
      {"match.sync.any.b64", execute_collective<match<uint64_t, false>>},
      {"match.sync.all.b32", execute_collective<match<uint32_t, true>>},
      {"match.sync.all.b64", execute_collective<match<uint64_t, true>>},
      {"redux.sync.add.u32", execute_collective<reduce<uint32_t, std::plus{}>>},
      {"redux.sync.add.s32", execute_collective<reduce<uint32_t, std::plus{}>>},
      {"redux.sync.min.u32", execute_collective<reduce<uint32_t, kMin>>},
      {"redux.sync.min.s32", execute_collective<reduce<int32_t, kMin>>},
      {"redux.sync.max.u32", execute_collective<reduce<uint32_t, kMax>>},
      {"redux.sync.max.s32", execute_collective<reduce<int32_t, kMax>>},
      {"redux.sync.and.b32", execute_collective<reduce<uint32_t, std::bit_and{}>>},
      {"redux.sync.or.b32", execute_collective<reduce<uint32_t, std::bit_or{}>>},
      {"redux.sync.xor.b32", execute_collective<reduce<uint32_t, std::bit_xor{}>>},
      {"elect.sync", execute_collective<elect>},
      {"bar.sync.warp", execute_collective<synchronize_warp>},
  };
  if (!instruction.has_modifier("sync")) return nullptr;
  std::string name = std::string(instruction.opcode) + ".sync";  // PTX accepts .sync in any position.
  for (const std::string_view modifier : instruction.modifiers) {
    if (modifier != "sync") name.append(".").append(modifier);
  }
  const auto entry = handlers.find(name);
  return entry == handlers.end() ? nullptr : entry->second;
}

}  // namespace

bool complete_collectives(Warp& warp) {
  for (const Path& first_path : warp.paths) {
    const LaneMask group = first_path.wait == Wait::kCollective ? find_complete_group(warp, first_path) : 0;
    if (group == 0) continue;
    const bool is_one_instruction = std::ranges::all_of(warp.paths, [&](const Path& path) {
      return (path.lanes & group) == 0 || (path.next == first_path.next && path.frame == first_path.frame);
    });
    if (!is_one_instruction) execute_gathered(warp, first_path, group);
    for (Path& path : warp.paths) {
      if ((path.lanes & group) == 0) continue;
      path.wait = Wait::kNone;
      if (is_one_instruction) --path.next;  // The paths merge, and execute the instruction again.
    }
    return true;
  }
  return false;
}

std::optional<Semantics> select_collective(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  const std::string_view opcode = instruction.opcode;
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (opcode == "activemask" && operands.size() == 1) {
    return Semantics{read_active_mask, {{operands[0], kWordType}}, {}, 0, Dataflow::kCustom};
  }
  Semantics semantics{.handler = select_collective_handler(instruction),
                      .dataflow = Dataflow::kCustom,
                      .control = Control::kPaths,
                      .role = opcode == "shfl" ? Role::kShuffle : Role::kVote};
  const std::size_t operand_count = opcode == "bar" ? 1 : opcode == "elect" ? 2 : opcode == "shfl" ? 5 : 3;
  if (semantics.handler == nullptr || operands.size() != operand_count) return std::nullopt;
  if (opcode != "bar") {
    semantics.destinations =
        flatten_operand(operands[0], instruction.has_modifier("pred") ? kPredicateType : kWordType);
  }
  if (opcode == "shfl" || opcode == "match" || opcode == "elect") {
    semantics.destinations.resize(2);
    semantics.destinations[1].type = kPredicateType;
  }
  for (const ptx::Operand& operand : std::span(operands).subspan(opcode == "bar" ? 0 : 1)) {
    semantics.sources.push_back({operand, kWordType});
  }
  if (opcode == "vote") semantics.sources[0].type = kPredicateType;
  if (instruction.has_modifier("b64")) semantics.sources[0].type = kDoubleWordType;
  semantics.offset = static_cast<std::int32_t>(semantics.destinations.size() + semantics.sources.size() - 1);
  return semantics;
}

}  // namespace emulator
