// The completion of asynchronous copies, and the instructions that commit and wait for their groups.
#include <algorithm>
#include <ranges>

#include "emulator/interpreter/execution_state.h"
#include "emulator/interpreter/selection.h"

namespace emulator {
namespace {

// In each handler, `instruction.options` is the CopyCompletion.
void commit_copy_group(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (warp.worker->observers.empty()) return;
  CopyQueue& queue = get_copy_queue(warp, static_cast<CopyCompletion>(instruction.options));
  while (!queue.commits.empty() && queue.commits.front().end <= queue.first_sequence) queue.commits.pop_front();
  queue.commits.push_back({&queue, lanes, 0, queue.get_end_sequence()});
}

// `instruction.offset` is the number of most recent groups that may stay pending.
void wait_for_copy_groups(Operands /*operands*/, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  if (warp.worker->observers.empty()) return;
  LaneArray<std::int32_t> newer_group_counts{};
  const CopyQueue& queue = get_copy_queue(warp, static_cast<CopyCompletion>(instruction.options));
  for (CopyRange commit : queue.commits | std::views::reverse) {
    if (lanes == 0) break;
    for_each_lane(std::exchange(commit.lanes, 0) & lanes, [&](unsigned lane) {
      if (newer_group_counts[lane]++ == instruction.offset) commit.lanes |= LaneMask{1} << lane;
    });
    if (commit.lanes != 0) complete_copies(commit, true);
    lanes &= ~commit.lanes;
  }
}

void wait_for_all_copies(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  commit_copy_group(operands, lanes, instruction, warp);
  wait_for_copy_groups(operands, lanes, instruction, warp);
}

}  // namespace

CopyQueue& get_copy_queue(Warp& warp, CopyCompletion completion) {
  CopyQueue& queue = warp.block->cluster->async.queues[{&warp, completion}];
  queue.warp = &warp;
  return queue;
}

void complete_copies(const CopyRange& range, bool is_issuer_waiting) {
  CopyQueue& queue = *range.queue;
  for (std::uint64_t sequence = std::max(range.begin, queue.first_sequence); sequence < range.end; ++sequence) {
    PendingAccess& access = queue.accesses[sequence - queue.first_sequence];
    MemoryRequest completed = access.request;
    completed.lanes &= access.owner == 0 ? range.lanes : (access.owner & range.lanes) != 0 ? kAllLanes : 0;
    if (completed.lanes == 0) continue;
    completed.is_contiguous &= completed.lanes == kAllLanes;
    access.request.lanes &= ~completed.lanes;
    access.request.is_contiguous = false;
    queue.warp->worker->notify(&Observer::on_async_access_end, *queue.warp, completed,
                               is_issuer_waiting && access.owner == 0 && !access.is_tracked_by_barrier);
  }
  for (; !queue.accesses.empty() && queue.accesses.front().request.lanes == 0; ++queue.first_sequence) {
    queue.accesses.pop_front();
  }
}

std::optional<Semantics> select_copy_group(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  if (instruction.opcode != "cp") return std::nullopt;
  const CopyCompletion completion =
      instruction.has_modifier("bulk") ? CopyCompletion::kBulkGroup : CopyCompletion::kGroup;
  Semantics semantics{.options = std::to_underlying(completion), .dataflow = Dataflow::kCustom};
  if (instruction.has_modifier("commit_group")) semantics.handler = commit_copy_group;
  if (instruction.has_modifier("wait_all")) semantics.handler = wait_for_all_copies;
  if (instruction.has_modifier("wait_group") && instruction.operands.size() == 1) {
    semantics.handler = wait_for_copy_groups;
    semantics.offset = static_cast<std::int32_t>(instruction.operands[0].value);
  }
  return semantics.handler != nullptr ? std::optional(semantics) : std::nullopt;
}

}  // namespace emulator
