// mbarrier.* and cp.async.mbarrier.arrive. The state of an mbarrier is in AsyncState, not in its shared memory.
#include <fmt/format.h>

#include <algorithm>

#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/generic_access.h"

namespace emulator {
namespace {

constexpr unsigned kMemoryBarrierBytes = 8;

// The operands of every handler in this file.
enum MemoryBarrierOperand : std::uint8_t { kBarrierResult, kBarrierAddress, kBarrierValue };

// The effects of update_memory_barrier, in Instruction::options.
constexpr std::uint32_t kArrives = 1;  // The value is the arrival count, unless it is a byte count.
constexpr std::uint32_t kDrops = 2;
constexpr std::uint32_t kExpectsBytes = 4;
constexpr std::uint32_t kCompletesBytes = 8;
constexpr std::uint32_t kTracksCopies = 16;

const std::byte* find_barrier_storage(Warp& warp, const Instruction& instruction, LaneMask lanes,
                                      std::uint64_t address) {
  const std::span<std::byte> bytes = find_bytes(warp, get_first_lane(lanes), address);
  if (get_window(address) != kSharedWindow || bytes.size() < kMemoryBarrierBytes ||
      address % kMemoryBarrierBytes != 0) {
    abort_launch(warp, instruction, get_first_lane(lanes), LaunchStatus::kIllegalAddress,
                 "uses an mbarrier at an invalid address",
                 "An mbarrier is 8 aligned bytes in the shared memory of a block that has not exited.");
  }
  return bytes.data();
}

MemoryBarrier& find_memory_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes, std::uint64_t address) {
  auto& barriers = warp.block->cluster->async.barriers;
  const auto entry = barriers.find(find_barrier_storage(warp, instruction, lanes, address));
  if (entry == barriers.end()) {
    abort_launch(
        warp, instruction, get_first_lane(lanes), LaunchStatus::kTrapped, "uses an mbarrier that is not initialized",
        "One thread must call init on a cuda::barrier, and a __syncthreads() must follow before its first use.");
  }
  return entry->second;
}

void advance_phase_if_complete(Warp& warp, MemoryBarrier& barrier) {
  warp.block->cluster->async.failed_wait_count = 0;
  if (barrier.pending_count != 0 || barrier.pending_bytes != 0) return;
  ++barrier.phase;
  barrier.pending_count = barrier.expected_count;
  barrier.completed_arrivals = barrier.arrivals;
  barrier.completed_copies.append_range(std::exchange(barrier.copies, {}));
  ++warp.worker->progress;
}

// The analyses see an initialization as a store and an arrival as a load, so that the two race unless they are ordered.
void notify_barrier_access(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp,
                           AccessKind kind) {
  for_each_generic_request(warp, instruction, operands.get<std::uint64_t>(kBarrierAddress), lanes, kMemoryBarrierBytes,
                           kind, [](const MemoryRequest& /*request*/) {});
}

void initialize_memory_barrier(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_distinct_value(
      operands.get<std::uint64_t>(kBarrierAddress), lanes, [&](LaneMask group, std::uint64_t address) {
        const std::uint32_t count = operands.get<std::uint32_t>(kBarrierValue)[get_first_lane(group)];
        const std::byte* const storage = find_barrier_storage(warp, instruction, group, address);
        warp.block->cluster->async.barriers[storage] = {.expected_count = count, .pending_count = count};
        notify_barrier_access(operands, LaneMask{1} << get_first_lane(group), instruction, warp, AccessKind::kStore);
      });
}

void invalidate_memory_barrier(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  for_each_distinct_value(
      operands.get<std::uint64_t>(kBarrierAddress), lanes, [&](LaneMask group, std::uint64_t address) {
        warp.block->cluster->async.barriers.erase(find_barrier_storage(warp, instruction, group, address));
      });
}

void track_async_copies(Warp& warp, LaneMask lanes, MemoryBarrier& barrier) {
  CopyQueue& queue = get_copy_queue(warp, CopyCompletion::kGroup);
  if (queue.accesses.empty()) return;
  for (PendingAccess& access : queue.accesses) access.is_tracked_by_barrier |= (access.request.lanes & lanes) != 0;
  barrier.copies.push_back({&queue, lanes, 0, queue.get_end_sequence()});
}

// The result is an arrival token, with the phase in its high half and the pending count in its low half.
void update_memory_barrier(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto has_effect = [&](unsigned effects) { return (instruction.options & effects) != 0; };
  for_each_distinct_value(
      operands.get<std::uint64_t>(kBarrierAddress), lanes, [&](LaneMask group, std::uint64_t address) {
        MemoryBarrier& barrier = find_memory_barrier(warp, instruction, group, address);
        // Another block's initialization may be ordered by fence.mbarrier_init, which the race detector does not model.
        const bool is_local = (address - kSharedWindow) >> kClusterRankShift == 0;
        if (is_local) notify_barrier_access(operands, group, instruction, warp, AccessKind::kLoad);
        if (has_effect(kTracksCopies)) track_async_copies(warp, group, barrier);
        warp.worker->notify(&Observer::on_release, warp, group, barrier.arrivals);
        for_each_lane(group, [&](unsigned lane) {
          const std::uint32_t value = operands.get<std::uint32_t>(kBarrierValue)[lane];
          const std::uint32_t count = !has_effect(kArrives) ? 0 : has_effect(kExpectsBytes) ? 1 : value;
          if (count > barrier.pending_count) {
            abort_launch(warp, instruction, lane, LaunchStatus::kTrapped,
                         fmt::format("arrives with a count of {} at an mbarrier whose pending count is {}", count,
                                     barrier.pending_count),
                         "The count that the barrier was initialized with must equal the arrivals in each phase.");
          }
          operands.get<std::uint64_t>(kBarrierResult)[lane] =
              std::uint64_t{barrier.phase} << 32 | barrier.pending_count;
          if (has_effect(kExpectsBytes)) barrier.pending_bytes += value;
          if (has_effect(kCompletesBytes)) barrier.pending_bytes -= value;
          if (has_effect(kDrops)) barrier.expected_count -= count;
          barrier.pending_count -= count;
          advance_phase_if_complete(warp, barrier);
        });
      });
}

bool is_barrier_test(Handler handler);

// libcu++'s wait loop reads a timer, so the scheduler cannot tell from the registers that it never ends.
void check_barrier_deadlock(Warp& warp, const Instruction& instruction, unsigned lane, const MemoryBarrier& barrier) {
  constexpr std::uint64_t kFailedWaitsPerCheck = 1U << 17;
  Cluster& cluster = *warp.block->cluster;
  if (++cluster.async.failed_wait_count % kFailedWaitsPerCheck != 0) return;
  const auto is_blocked = [](const Path& path) {
    const bool has_started = path.next != path.frame->routine->code.data();
    return path.wait > Wait::kYielded || (has_started && is_barrier_test(path.last_instruction().handler));
  };
  for (const Block& block : cluster.blocks) {
    for (const Warp& other : block.warps) {
      if (!std::ranges::all_of(other.paths, is_blocked)) return;
    }
  }
  report_finding(FindingKind::kDivergentBarrier, {get_full_site(warp, instruction)},
                 "The barrier's count exceeds the number of threads that arrive, or its expected bytes differ from the "
                 "bytes copied.",
                 [&] {
                   return fmt::format("{} waits forever at an mbarrier with {} pending arrivals and {} pending bytes",
                                      describe_thread(warp, lane), barrier.pending_count, barrier.pending_bytes);
                 });
  throw LaunchAbort{LaunchStatus::kDeadlock};
}

// The value is a parity if `instruction.options` is 1, and otherwise an arrival token. A failed test yields.
void test_memory_barrier(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto* const values = operands.get<std::uint64_t>(kBarrierValue);
  for_each_distinct_value(
      operands.get<std::uint64_t>(kBarrierAddress), lanes, [&](LaneMask group, std::uint64_t address) {
        MemoryBarrier& barrier = find_memory_barrier(warp, instruction, group, address);
        const LaneMask failed_lanes =
            group & find_zero_lanes([&](unsigned lane) {
              return static_cast<std::uint32_t>((instruction.options != 0 ? values[lane] : values[lane] >> 32) ^
                                                barrier.phase) &
                     1;
            });
        assign_predicate(operands.get<LaneMask>(kBarrierResult), group, ~failed_lanes);
        if (failed_lanes != group) {
          warp.worker->notify(&Observer::on_acquire, warp, group & ~failed_lanes, barrier.completed_arrivals);
          for (const CopyRange& copies : std::exchange(barrier.completed_copies, {})) complete_copies(copies, false);
        }
        if (failed_lanes != 0) {
          warp.current.wait = Wait::kYielded;
          check_barrier_deadlock(warp, instruction, get_first_lane(failed_lanes), barrier);
        }
      });
}

bool is_barrier_test(Handler handler) { return handler == test_memory_barrier; }

std::uint32_t parse_barrier_effects(const ptx::Instruction& instruction) {
  if (instruction.opcode == "cp") return kTracksCopies | (instruction.has_modifier("noinc") ? kArrives : 0U);
  return (instruction.has_modifier("arrive") ? kArrives : 0U) |
         (instruction.has_modifier("arrive_drop") ? kArrives | kDrops : 0U) |
         (instruction.has_modifier("expect_tx") ? kExpectsBytes : 0U) |
         (instruction.has_modifier("complete_tx") ? kCompletesBytes : 0U);
}

}  // namespace

void complete_transaction(const Instruction& instruction, std::uint64_t address, std::uint32_t bytes,
                          const CopyRange& copies) {
  Warp& warp = *copies.queue->warp;
  MemoryBarrier& barrier = find_memory_barrier(warp, instruction, copies.lanes, address);
  warp.worker->notify(&Observer::on_release, warp, copies.lanes, barrier.arrivals);
  if (copies.begin != copies.end) barrier.copies.push_back(copies);
  barrier.pending_bytes -= bytes;
  advance_phase_if_complete(warp, barrier);
}

std::optional<Semantics> select_memory_barrier(const ptx::Instruction& instruction, const NameLookup& lookup_name) {
  if (instruction.opcode != "mbarrier" && !instruction.text.starts_with("cp.async.mbarrier.")) return std::nullopt;
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (instruction.has_modifier("pending_count")) return make_arithmetic_semantics("cvt.u32.u64", operands);
  const auto address = std::ranges::find(operands, ptx::Operand::kAddress, &ptx::Operand::kind);
  if (address == operands.end()) return std::nullopt;

  const bool is_test = instruction.has_modifier("test_wait") || instruction.has_modifier("try_wait");
  Semantics semantics{.destinations = {{address == operands.begin() ? ptx::Operand{} : operands[0],
                                        is_test ? kPredicateType : kDoubleWordType}},
                      .sources = {make_generic_address(*address, parse_state_space(instruction), lookup_name),
                                  {address + 1 == operands.end() ? make_literal(1) : address[1],
                                   is_test ? kDoubleWordType : kWordType}},
                      .options = parse_barrier_effects(instruction),
                      .dataflow = Dataflow::kCustom};
  if (semantics.options != 0) semantics.handler = update_memory_barrier;
  if (instruction.has_modifier("init")) semantics.handler = initialize_memory_barrier;
  if (instruction.has_modifier("inval")) semantics.handler = invalidate_memory_barrier;
  if (is_test) {
    semantics.handler = test_memory_barrier;
    semantics.options = instruction.has_modifier("parity") ? 1 : 0;
    semantics.control = Control::kPaths;
  }
  return semantics.handler != nullptr ? std::optional(semantics) : std::nullopt;
}

}  // namespace emulator
