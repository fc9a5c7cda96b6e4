#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/finding.h"
#include "checker/parallelism.h"
#include "checker/protocol.h"
#include "view/page.h"

namespace checker {

// The emulator's counters for one call of `solve` at problem size `size`.
struct CallCounts {
  std::size_t size = 0;
  bench::CounterTotals totals;
  std::vector<bench::LineCounts> lines;
};

// The result of checking one submission.
struct Outcome {
  std::vector<Finding> findings;
  std::string output;  // The submission's standard output and error, or a prefix of them.
  bool is_output_truncated = false;
  std::optional<CallCounts> counts;        // Set if the emulator counted a call.
  std::optional<Parallelism> parallelism;  // Set if `counts` is, and the checked sizes gave no finding.
  reports::Json timings;                   // Report rows, or null if no GPU timed the submission.
  std::vector<std::string> devices;        // The devices on which the submission passed: "emulator", "gpu" or both.
  std::set<std::size_t> tested_sizes;
  std::size_t max_correct_size = 0;  // The outputs were correct at this size and at every smaller tested size.
  std::size_t max_checked_size = 0;  // The maximum size at which the emulator applied all of its checks.
  std::vector<std::string> notes;
  std::map<Location, std::string> header_lines;  // The text of the lines to which findings and counts refer.
  view::RunTrace trace;

  // Returns true if some case ran, and the outputs of each case that ran were correct.
  [[nodiscard]] bool has_only_correct_outputs() const {
    return !tested_sizes.empty() && max_correct_size == *tested_sizes.rbegin();
  }

  // Adds `finding`. Among findings with the same kind and locations, keeps only the one with the smallest size.
  void add_finding(Finding finding);

  [[nodiscard]] Verdict get_verdict() const { return checker::get_verdict(findings); }
};

}  // namespace checker
