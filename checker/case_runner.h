#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "checker/built_submission.h"
#include "checker/cost_model.h"
#include "checker/exercise.h"

namespace checker {

// The size at which accesses are counted. It is a multiple of the usual block sizes, so that no partial warp or block
// distorts the per-request ratios.
inline constexpr std::size_t kCountedSize = 4096;

struct CaseResult {
  std::size_t size = 0;  // The size to which the problem has rounded the requested size.
  std::string shape;
  std::vector<Finding> faults;  // The failures of verification, which are not yet in the outcome.
  CallReport report;
  std::size_t input_bytes = 0;
  std::optional<Termination> termination;  // Its finding is not yet in the outcome.
};

// Runs single test cases of a submission, and records their correctness and their cost. The emulator's findings are
// added to the outcome immediately.
class CaseRunner {
 public:
  // All arguments must outlive this object.
  CaseRunner(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission, Outcome& outcome);

  // Loads the submission, and must precede the other calls. Adds a finding and returns false if that fails.
  bool load_submission();

  // Runs `test_case`. Sets the outcome's sizes, unless the runner exceeds a limit.
  CaseResult run_case(const TestCase& test_case, const CallOptions& call_options);

  // Adds the finding of `result.termination` to the outcome, and records `result.size` as incorrect.
  void add_termination_finding(const CaseResult& result);

  // Returns the instruction count that a case of `size` is expected to have. It is 0 on a GPU.
  [[nodiscard]] std::uint64_t predict_instructions(std::size_t size) const;

  // Returns whether a case of `size` fits in memory.
  [[nodiscard]] bool fits_in_memory(std::size_t size) const;

  // Returns whether the submission's host code and the oracle are expected to finish a case of `size` well in time.
  [[nodiscard]] bool fits_in_time(std::size_t size) const;

  // Returns true if each wrong result so far can be explained by rounding.
  [[nodiscard]] bool has_only_rounding_errors() const { return has_only_rounding_errors_; }

 private:
  [[nodiscard]] bench::Case create_case(const TestCase& test_case) const;
  void record_correctness(std::size_t size, bool is_correct);

  const bench::Problem& problem_;
  const JudgeOptions& options_;
  BuiltSubmission& submission_;
  Outcome& outcome_;
  std::size_t max_checked_size_;
  bench::CaseSpec matched_spec_;
  std::map<std::size_t, bool> is_correct_by_size_;
  bool has_only_rounding_errors_ = true;

  CostModel instructions_{10'000};
  CostModel host_seconds_{0.1};
  CostModel oracle_seconds_{0.1};
  double total_host_seconds_ = 0;
};

}  // namespace checker
