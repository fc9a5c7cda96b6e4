// Pairs the results of the old side with those of the new side.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/store/run.h"

namespace reports {

// The counts of the last process that used each seed.
using CountsBySeed = std::map<std::optional<double>, CounterValues>;

// The results of one case in all the processes of one side.
struct CaseSamples {
  std::size_t process_count = 0;
  std::size_t failure_count = 0;
  std::string first_error;
  std::string first_warning;
  std::vector<Timing> timings;  // One for each process that timed the case, in run order.
  std::map<std::string_view, CountsBySeed> counts_by_engine;
};

struct MatchedCase {
  std::string name;  // Qualified with the program if several programs of one side use the name.
  const Result* first_result;
  CaseSamples old_samples;
  CaseSamples new_samples;

  [[nodiscard]] bool is_timed_on_both_sides() const {
    return !old_samples.timings.empty() && !new_samples.timings.empty();
  }
};

// Returns every case of `old_runs` and `new_runs`, in order of first appearance. An emulated result is never paired
// with a timed result. The returned cases point into the runs.
std::vector<MatchedCase> match_cases(std::span<const Run> old_runs, std::span<const Run> new_runs);

}  // namespace reports
