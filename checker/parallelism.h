// Decides whether a correct submission is serial.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "bench/harness/emulation.h"
#include "bench/harness/problem.h"

namespace checker {

// The emulator's counts of one call at `size`, by which the parallelism of a submission is judged.
struct Parallelism {
  std::size_t size = 0;
  bench::CounterTotals totals;
  std::uint64_t min_ratio = 0;
  std::uint64_t previous_ratio = std::numeric_limits<std::uint64_t>::max();  // That of the last smaller size.

  // Returns the work divided by the depth, which is 0 only if no kernel ran.
  [[nodiscard]] std::uint64_t get_ratio() const { return totals[reports::Counter::kParallelism]; }
  [[nodiscard]] bool is_serial() const { return get_ratio() > 0 && get_ratio() < min_ratio; }

  // Returns whether a larger size could change the result of is_serial.
  [[nodiscard]] bool needs_larger_size() const;

  // Explains why the submission is serial.
  [[nodiscard]] std::string format_note() const;
};

// Returns the parallelism below which a submission for `problem` is serial: the size of a warp, or less if the
// problem's sizes are small.
std::uint64_t compute_min_parallelism(const bench::Problem& problem);

}  // namespace checker
