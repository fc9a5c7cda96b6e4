#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/case_runner.h"

namespace checker {

// Selects the test cases of a submission within a budget of emulated instructions, runs them, and adds the findings to
// an outcome. A case that is predicted to exceed the budget is skipped, and a case that exceeds its prediction by far
// is a timeout.
class CaseTester {
 public:
  // All arguments must outlive this object.
  CaseTester(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission, Outcome& outcome);

  // Runs the case that `options.size` selects. If that is not set, runs the checked sizes, counts the accesses, and
  // runs the large sizes if there is no finding. Returns why the larger sizes were skipped, or "" if none was.
  std::string run_cases();

 private:
  struct Failure {
    TestCase test_case;
    std::size_t passing_size;
  };

  void run_single_case(std::size_t size);
  void run_checked_sizes();
  void run_large_sizes();
  void run_large_case(const TestCase& test_case);

  // Sets the outcome's `counts`. Adds a `not-allowed` finding if the rules require kernels and they do too little.
  void count_accesses();

  // Sets the outcome's `parallelism` from its `counts`, or from larger tested sizes while the smaller ones are not
  // conclusive. A later call continues with the sizes that have been tested since.
  void measure_parallelism();

  // Returns why a case of `size` cannot run without the full checks, or "" if it can.
  [[nodiscard]] std::string_view find_skip_reason(std::size_t size) const;

  // Runs `test_case` with the hard instruction limit, and charges it to the unchecked budget unless it is fully
  // checked.
  CaseResult run_limited_case(const TestCase& test_case, CallOptions call_options);

  // Adds the first fault of each kind in `result`, and any termination, to the outcome.
  void record_result(const TestCase& test_case, const CaseResult& result);

  // Searches for the smallest size at which each recorded kind of fault occurs.
  void bisect_failures();

  const bench::Problem& problem_;
  const JudgeOptions& options_;
  BuiltSubmission& submission_;
  Outcome& outcome_;
  CaseRunner runner_;
  std::vector<std::size_t> checked_sizes_;
  std::vector<std::string_view> inputs_;
  std::vector<TestCase> declared_cases_;

  std::uint64_t unchecked_budget_;
  std::map<FindingKind, Failure> failures_;
  bool has_terminated_ = false;  // The submission crashed or does not terminate, so no further case runs.
  std::string skip_reason_;
};

}  // namespace checker
