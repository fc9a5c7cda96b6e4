#include "checker/case_trace.h"

#include <algorithm>

#include "checker/case_runner.h"
#include "support/case_name.h"

namespace checker {
namespace {

constexpr std::uint64_t kMaxTracedCaseInstructions = 1'000'000'000;
constexpr std::uint64_t kMaxTracedTimeoutInstructions = 10'000'000;

}  // namespace

void trace_case(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission,
                Outcome& outcome) {
  const std::vector<Finding>& findings = outcome.findings;
  auto finding = std::ranges::find(findings, FindingKind::kRace, &Finding::kind);
  const bool has_race = finding != findings.end();
  if (!has_race) finding = std::ranges::find_if(findings, &Finding::size);
  TestCase test_case{options.size.value_or(std::min(kCountedSize, outcome.max_correct_size)),
                     options.input.empty() ? bench::kDefaultInput : options.input, options.extents};
  if (finding != findings.end()) {
    test_case = {finding->size, finding->input};
    if (!finding->shape.empty())
      test_case.extents = bench::parse_shape(problem.dimensions, finding->shape, finding->size);
  }
  if (test_case.size == 0) return;
  const bool has_timeout = std::ranges::contains(findings, FindingKind::kTimeout, &Finding::kind);

  Outcome repeated_outcome;
  CaseRunner runner(problem, options, submission, repeated_outcome);
  if (!runner.load_submission()) return;
  const CaseResult result = runner.run_case(
      test_case, {.checks_all = has_race,
                  .instruction_limit = has_timeout ? kMaxTracedTimeoutInstructions : kMaxTracedCaseInstructions,
                  .traces_launches = true});
  submission.stop_runner();
  outcome.trace.description = support::format_case_name(result.size, result.shape, test_case.input);
  if (!result.termination) outcome.trace.launch_count = result.report.launch_count;
}

}  // namespace checker
