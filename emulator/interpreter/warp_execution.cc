#include "emulator/interpreter/warp_execution.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "emulator/interpreter/barriers.h"
#include "emulator/interpreter/collectives.h"

namespace emulator {
namespace {

constexpr std::uint64_t kWarpSliceInstructions = 20'000;

// Diverged lanes reconverge because the path that is furthest behind runs first: the deepest call, and within a frame
// the lowest address. The decoder orders the code so that each join follows the branches that lead to it.
bool runs_before(const Path& a, const Path& b) {
  return std::tuple(b.frame->depth, a.frame->index, a.next) < std::tuple(a.frame->depth, b.frame->index, b.next);
}

// Removes the first runnable path of `warp`, and those at the same instruction, and makes them its current path. Sets
// `merge_point` to the next instruction of the frame at which another path is runnable, or null. Returns whether there
// is a runnable path.
[[gnu::always_inline]] inline bool select_path(Warp& warp, const Instruction*& merge_point) {
  merge_point = nullptr;
  if (warp.paths.size() == 1 && warp.paths.front().wait == Wait::kNone) [[likely]] {
    warp.current = warp.paths.front();
    warp.paths.clear();
    return true;
  }
  const Path* first_path = nullptr;
  for (const Path& path : warp.paths) {
    if (path.wait == Wait::kNone && (first_path == nullptr || runs_before(path, *first_path))) first_path = &path;
  }
  if (first_path == nullptr) return false;
  Path& current = warp.current = *first_path;
  for (std::size_t index = warp.paths.size(); index-- > 0;) {
    Path& path = warp.paths[index];
    if (path.wait != Wait::kNone || path.frame != current.frame) continue;
    if (path.next == current.next) {
      current.lanes |= path.lanes;
      path = warp.paths.back();
      warp.paths.pop_back();
    } else if (merge_point == nullptr || path.next < merge_point) {
      merge_point = path.next;
    }
  }
  return true;
}

// Runs the current path of `warp` until another path may have to run, and leaves its state in `warp.current`.
// `instructions_left` is the rest of the time slice, which ends at the first backward branch after it is negative.
[[gnu::always_inline]] inline void run_path(Warp& warp, const Instruction* merge_point,
                                            std::int64_t& instructions_left) {
  Path& current = warp.current;
  const Instruction* next = current.next;
  std::byte* registers = current.frame->registers();
  LaneMask lanes = current.lanes;
  while (next != merge_point) {
    const Instruction& instruction = *next++;
    --instructions_left;
    if (instruction.is_unconditional && !warp.is_traced) [[likely]] {
      instruction.handler({instruction.slots, registers}, lanes, instruction, warp);
      continue;
    }
    LaneMask active_lanes = lanes;
    if (instruction.is_guarded) {
      const LaneMask predicate = *reinterpret_cast<const LaneMask*>(registers + instruction.guard);
      active_lanes &= instruction.is_guard_negated ? ~predicate : predicate;
    }
    if (warp.is_traced) [[unlikely]] {
      warp.worker->notify(&Observer::on_instruction, warp, instruction, active_lanes);
    }
    if (active_lanes == 0) continue;
    if (instruction.control == Control::kNone) {
      instruction.handler({instruction.slots, registers}, active_lanes, instruction, warp);
      continue;
    }

    const bool diverges = active_lanes != lanes;
    if (instruction.control == Control::kBranch && diverges && instruction.offset > 0) {
      const Instruction* const target = &instruction + instruction.offset;
      warp.paths.push_back({target, current.frame, active_lanes});
      current.lanes = lanes &= ~active_lanes;
      if (merge_point == nullptr || target < merge_point) merge_point = target;
      continue;
    }
    if (diverges) {
      warp.paths.push_back({next, current.frame, lanes & ~active_lanes});
      current.lanes = lanes = active_lanes;
      merge_point = next;
    }
    if (instruction.control == Control::kPaths) {
      current.next = next;
      const Frame* const frame = current.frame;
      instruction.handler({instruction.slots, registers}, lanes, instruction, warp);
      if (current.wait != Wait::kNone || current.lanes != lanes || current.frame != frame) return;
      continue;
    }

    next = &instruction + instruction.offset;
    if (instruction.offset > 0) {
      if (merge_point != nullptr && merge_point < next) break;
    } else if (instructions_left < 0 ||
               (instruction.options == kPollingLoop &&
                std::exchange(warp.last_progress, warp.worker->progress) == warp.worker->progress)) {
      warp.worker->last_instruction = &instruction;
      // If the lanes may be waiting for others of the same warp, those must run first.
      if (warp.worker->grid.program.can_spin) current.wait = Wait::kYielded;
      break;
    }
  }
  current.next = next;
}

}  // namespace

void run_warp(Warp& warp) {
  for (Path& path : warp.paths) {
    if (path.wait == Wait::kYielded) path.wait = Wait::kNone;
  }
  Worker& worker = *warp.worker;
  std::int64_t instructions_left = kWarpSliceInstructions;
  const Instruction* merge_point = nullptr;
  // A path that does not yield gets a second slice, in which the others can run.
  const std::int64_t min_instructions_left = worker.grid.program.can_spin ? -instructions_left : 0;
  while (instructions_left >= min_instructions_left) {
    if (!select_path(warp, merge_point)) {
      if (warp.paths.size() == 1 && warp.paths.front().wait != Wait::kCollective) break;
      if (warp.paths.empty() || !complete_collectives(warp)) break;
      continue;
    }
    run_path(warp, merge_point, instructions_left);
    if (warp.current.lanes != 0) warp.paths.push_back(warp.current);
    if (warp.live_lanes == 0 || (warp.current.wait == Wait::kBlockBarrier && warp.paths.size() == 1)) break;
  }
  worker.instruction_count += static_cast<std::uint64_t>(std::int64_t{kWarpSliceInstructions} - instructions_left);
  warp.is_runnable =
      !warp.paths.empty() && (instructions_left < 0 || std::ranges::contains(warp.paths, Wait::kYielded, &Path::wait));
  if (!warp.paths.empty()) arrive_at_block_barrier(warp);
}

}  // namespace emulator
