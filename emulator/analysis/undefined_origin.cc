#include "emulator/analysis/undefined_origin.h"

#include <fmt/format.h>

#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

// Returns what the thread of `origin` does, and the usual cause.
std::pair<std::string, const char*> describe_origin(const UndefinedOrigin& origin) {
  if (origin.kind == UndefinedOrigin::kShuffle) {
    return {fmt::format("shuffles from lane {}, which has exited, does not exist or is not in the mask", origin.offset),
            "Every lane that is read must make the same call; let out-of-range threads take part with a neutral value, "
            "and make the block size a multiple of 32."};
  }
  if (origin.kind == UndefinedOrigin::kRegister || origin.region->kind == MemoryKind::kLocal) {
    return {"reads a local variable that is uninitialized",
            "A local variable has no initial value; assign one on every path, such as 0 for a sum."};
  }
  const std::size_t initialized_bytes =
      origin.region->initialized_bytes.count({origin.offset, origin.offset + origin.bytes});
  return {
      fmt::format("reads {}, which is {}",
                  origin.region->describe_element(static_cast<std::int64_t>(origin.offset), origin.bytes),
                  initialized_bytes % origin.bytes == 0 ? "uninitialized" : "only partly initialized"),
      origin.region->kind == MemoryKind::kShared
          ? "Shared memory is uninitialized when a block starts; write every element before it is read, including "
            "those of out-of-range threads."
          : "Outputs and new allocations are uninitialized; initialize all their bytes, for example with cudaMemset, "
            "before reading or accumulating into them."};
}

}  // namespace

void report_undefined_value(const UndefinedOrigin& origin, const Warp& warp, const Instruction& instruction,
                            std::string_view use) {
  const Grid& grid = warp.worker->grid;
  std::vector<Site> sites{get_full_site(warp, instruction)};
  if (origin.instruction->info->site != instruction.info->site) {
    sites.insert(sites.begin(), get_full_site(grid, nullptr, *origin.instruction));
  }
  const auto [predicate, cause] = describe_origin(origin);
  report_finding(
      origin.kind == UndefinedOrigin::kShuffle ? FindingKind::kDivergentBarrier : FindingKind::kUninitializedRead,
      sites, cause, [&] {
        return fmt::format("{} {}{}{}",
                           describe_thread(grid.config, origin.block, origin.warp->index * kLanes + origin.lane),
                           predicate, use.empty() ? "" : ", and the value is used ", use);
      });
}

}  // namespace emulator
