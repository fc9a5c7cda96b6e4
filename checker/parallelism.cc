#include "checker/parallelism.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "checker/exercise.h"

namespace checker {
namespace {

constexpr std::uint64_t kThreadsPerWarp = 32;

}  // namespace

// At a small size, a constant term of the depth can hide a parallel algorithm, and a constant term of the work a serial
// one. In the second case the depth exceeds `size` / 2, and the ratio decreases as the size grows.
bool Parallelism::needs_larger_size() const {
  return is_serial() || (totals[reports::Counter::kDepth] > size / 2 && get_ratio() < previous_ratio);
}

std::string Parallelism::format_note() const {
  using enum reports::Counter;
  const std::string cause =
      totals[kLaunches] * kThreadsPerWarp > size
          ? fmt::format("Each of its {} launches waits for the previous one; give one launch many elements.",
                        totals[kLaunches])
          : "Look for a loop over all the elements in one thread, or for threads that wait for each other in sequence, "
            "as at a lock; give each thread its own elements.";
  return fmt::format(
      "The computation is serial. At size {}, {} instructions contribute to the result (the work), and the longest "
      "chain of dependent instructions has {} (the depth). Its parallelism, work / depth, is {}, and should be at "
      "least "
      "{}. {}",
      size, totals[kWork], totals[kDepth], get_ratio(), min_ratio, cause);
}

// An algorithm in which each thread processes a chunk, and one thread combines the chunks' results, reaches about
// sqrt(size) / 2.
std::uint64_t compute_min_parallelism(const bench::Problem& problem) {
  const std::vector<std::size_t> large_sizes = list_large_sizes(problem);
  const std::size_t max_size = large_sizes.empty() ? list_checked_sizes(problem).back() : large_sizes.back();
  return std::min(kThreadsPerWarp, static_cast<std::uint64_t>(std::sqrt(max_size) / 4));
}

}  // namespace checker
