#include "emulator/interpreter/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/core/findings.h"

namespace emulator {
namespace {

std::string format_index(std::uint64_t index, const ptx::Extents& extents) {
  const std::uint64_t x = index % extents[0];
  const std::uint64_t y = index / extents[0] % extents[1];
  if (extents[2] > 1) return fmt::format("({}, {}, {})", x, y, index / extents[0] / extents[1]);
  return extents[1] > 1 ? fmt::format("({}, {})", x, y) : fmt::format("{}", x);
}

const char* get_overrun_cause(MemoryKind kind) {
  if (kind == MemoryKind::kShared) {
    return "The array is smaller than the block needs. A dynamic one gets its size, in bytes, from the launch's third "
           "argument.";
  }
  return "A bounds check is missing or off by one (the last block can have out-of-range threads), or the array is too "
         "small: sizes are in bytes, and a fixed size limits n.";
}

// Returns a path of `block` that waits for something other than `excluded`, with its warp.
std::pair<const Warp*, const Path*> find_waiting_path(const Block& block, Wait excluded) {
  for (const Warp& warp : block.warps) {
    const auto path = std::ranges::find_if(warp.paths, [&](const Path& other) { return other.wait != excluded; });
    if (path != warp.paths.end()) return {&warp, &*path};
  }
  return {};
}

}  // namespace

std::string describe_thread(const LaunchConfig& config, std::uint64_t block, unsigned thread) {
  return fmt::format("thread {} of block {}", format_index(thread, config.block), format_index(block, config.grid));
}

std::string describe_thread(const Warp& warp, unsigned lane) {
  return describe_thread(warp.worker->grid.config, warp.block->linear_index, warp.index * kLanes + lane);
}

Site get_device_site(const Frame* frame, const Instruction& instruction) {
  constexpr unsigned kMaxFrames = 16;
  Site site = instruction.info->site;
  for (unsigned count = 0; frame != nullptr && frame->call != nullptr && count < kMaxFrames; ++count) {
    site = nest_sites(site, frame->call->info->site);
    frame = frame->caller;
  }
  return site;
}

Site get_full_site(const Grid& grid, const Frame* frame, const Instruction& instruction) {
  return nest_sites(get_device_site(frame, instruction), grid.config.site);
}

Site get_full_site(const Warp& warp, const Instruction& instruction) {
  return get_full_site(warp.worker->grid, warp.current.frame, instruction);
}

void abort_launch(const Warp& warp, const Instruction& instruction, unsigned lane, LaunchStatus status,
                  std::string_view predicate, std::string_view usual_cause) {
  const bool is_address = status == LaunchStatus::kIllegalAddress || status == LaunchStatus::kMisalignedAddress;
  report_finding(is_address ? FindingKind::kOutOfBounds : FindingKind::kCudaError, {get_full_site(warp, instruction)},
                 usual_cause, [&] { return fmt::format("{} {}", describe_thread(warp, lane), predicate); });
  throw LaunchAbort{status};
}

void abort_as_unsupported(const Warp& warp, const Instruction& instruction, std::string_view feature) {
  report_unsupported(get_full_site(warp, instruction), feature);
  throw LaunchAbort{LaunchStatus::kUnsupported};
}

void report_invalid_access(const Warp& warp, const InvalidAccess& access) {
  const char* const verb = access.kind == AccessKind::kLoad ? "reads" : "writes";
  const Region* const region = access.region;
  if (region == nullptr) {
    abort_launch(
        warp, access.instruction, access.lane, LaunchStatus::kIllegalAddress,
        fmt::format("{} an address outside every device allocation", verb),
        "The kernel was given a host pointer, a null pointer or a reference to a host variable, or an index is "
        "far out of range. In host code, the name of a __device__ variable is a host address; use "
        "cudaGetSymbolAddress.");
  }
  const auto offset = static_cast<std::int64_t>(access.address - region->address);
  const auto describe_access = [&] {
    return fmt::format("{} {}", verb, region->describe_element(offset, access.bytes));
  };
  if (access.address % access.bytes != 0) {
    abort_launch(warp, access.instruction, access.lane, LaunchStatus::kMisalignedAddress,
                 fmt::format("{} as {} bytes at once, which is misaligned", describe_access(), access.bytes),
                 "A pointer was cast to a wider type, such as float4, at an address that is not a multiple of that "
                 "type's size.");
  }
  const Site site = get_full_site(warp, access.instruction);
  if (region->kind == MemoryKind::kLocal) {
    return report_finding(FindingKind::kOutOfBounds, {site}, "An index exceeds the size of a local array.", [&] {
      return fmt::format("{} {} outside its local variables", describe_thread(warp, access.lane), verb);
    });
  }
  if (region->is_freed && region->kind == MemoryKind::kShared) {
    return report_finding(FindingKind::kOutOfBounds, {site},
                          "A block must not exit while others use its shared memory; call cluster.sync() first.", [&] {
                            return fmt::format("{} {} of a block that has exited", describe_thread(warp, access.lane),
                                               describe_access());
                          });
  }
  if (region->is_freed) {
    return report_finding(
        FindingKind::kOutOfBounds, {site, region->free_site},
        "The memory was freed too early, or a vector that owned it went out of scope.",
        [&] { return fmt::format("{} {} after it was freed", describe_thread(warp, access.lane), describe_access()); });
  }
  report_finding(FindingKind::kOutOfBounds, {site}, get_overrun_cause(region->kind), [&] {
    return fmt::format("{} {}, which is {}", describe_thread(warp, access.lane), describe_access(),
                       offset < 0 ? "before its start"
                                  : fmt::format("past its end: it has {} elements of {} bytes each",
                                                region->size / access.bytes, access.bytes));
  });
}

void abort_on_barrier_deadlock(const Cluster& cluster) {
  const Block& block = *std::ranges::find_if(cluster.blocks, &Block::live_warp_count);
  auto [warp, path] = find_waiting_path(block, Wait::kBlockBarrier);
  if (warp == nullptr) std::tie(warp, path) = find_waiting_path(block, Wait::kNone);
  auto [other_warp, other_path] = find_waiting_path(block, path->wait);
  const bool is_collective = path->wait == Wait::kCollective;
  if (is_collective || other_warp == nullptr) {
    other_warp = warp;
    other_path = path == &warp->paths.front() ? &warp->paths.back() : &warp->paths.front();
  }
  const Grid& grid = warp->worker->grid;
  report_finding(
      FindingKind::kDivergentBarrier,
      {get_full_site(grid, path->frame, path->last_instruction()),
       get_full_site(grid, other_path->frame, other_path->last_instruction())},
      is_collective
          ? "Every lane in the mask must make the same call; move it out of the branch, or remove lanes from the mask."
          : "A barrier is inside a branch or a loop that only some of its threads take.",
      [&] {
        const std::string thread = describe_thread(*warp, get_first_lane(path->lanes));
        if (other_path == path) return thread + " waits for threads that never arrive";
        return fmt::format("{} waits {} for {}, which waits at a different call", thread,
                           is_collective ? "in a warp function" : "at a barrier",
                           describe_thread(*other_warp, get_first_lane(other_path->lanes)));
      });
  throw LaunchAbort{LaunchStatus::kDeadlock};
}

void abort_on_spin_deadlock(const Warp& warp, bool has_unstarted_blocks) {
  const Path& path = *std::ranges::find(warp.paths, Wait::kYielded, &Path::wait);
  const Grid& grid = warp.worker->grid;
  const auto is_pinned = [](const Region* region) { return region != nullptr && region->kind == MemoryKind::kPinned; };
  if (!has_unstarted_blocks && std::ranges::any_of(warp.worker->region_cache[0], is_pinned)) {
    report_unsupported(get_full_site(grid, path.frame, *path.next),
                       "a kernel that waits for the host to write pinned memory");
    throw LaunchAbort{LaunchStatus::kUnsupported};
  }
  report_finding(
      FindingKind::kTimeout, {get_full_site(grid, path.frame, *path.next)},
      has_unstarted_blocks
          ? "A block cannot start until another one exits, so blocks must not wait for the whole grid; use a "
            "second launch, or a cooperative launch with a grid that fits."
          : "No thread writes the value that the loop waits for, or a lock is never released.",
      [&] {
        const std::string thread = describe_thread(warp, get_first_lane(path.lanes));
        if (!has_unstarted_blocks) return thread + " waits forever in a loop";
        return fmt::format("{} waits forever for blocks that cannot start, because only {} are resident", thread,
                           grid.config.max_resident_blocks);
      });
  throw LaunchAbort{LaunchStatus::kDeadlock};
}

}  // namespace emulator
