#include "emulator/analysis/barrier_divergence.h"

#include <fmt/format.h>

#include "emulator/core/findings.h"
#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

// A barrier with a thread count is used on purpose to synchronize warps that run different code.
bool requires_convergence(const Path& path) {
  const std::string_view text = path.last_instruction().info->text;
  return (text.starts_with("bar.") || text.contains(".aligned")) &&
         path.last_operands().get<std::uint32_t>(2)[get_first_lane(path.lanes)] == 0;
}

}  // namespace

void BarrierDivergenceDetector::on_block_barrier(Block& block) {
  const Warp* first_warp = nullptr;
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (first_warp == nullptr) first_warp = &warp;
      const Path& first_path = first_warp->paths.front();
      if (path.next == first_path.next && path.frame->call == first_path.frame->call) continue;
      // Sites are compared instead of instructions, because loop unrolling duplicates a barrier.
      const Grid& grid = warp.worker->grid;
      const Site first_site = get_full_site(grid, first_path.frame, first_path.last_instruction());
      const Site site = get_full_site(grid, path.frame, path.last_instruction());
      if (site == first_site || !requires_convergence(path) || !requires_convergence(first_path)) continue;
      report_finding(FindingKind::kDivergentBarrier, {first_site, site},
                     "A __syncthreads() is inside a branch or a loop that only some threads of the block take.", [&] {
                       return fmt::format("{} and {} wait at different barriers",
                                          describe_thread(*first_warp, get_first_lane(first_path.lanes)),
                                          describe_thread(warp, get_first_lane(path.lanes)));
                     });
    }
  }
}

}  // namespace emulator
