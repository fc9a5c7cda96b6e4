#include "checker/case_tester.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "checker/fault_finding.h"
#include "support/errors.h"

namespace checker {
namespace {

// The budgets are in warp instructions, for all cases together.
constexpr std::uint64_t kCheckedBudget = 50'000'000;
constexpr std::uint64_t kUncheckedBudget = 300'000'000;
constexpr std::uint64_t kBisectionBudget = 100'000'000;
constexpr std::size_t kMaxBisectedElements = 4'000'000;

// The parallelism is measured again only at a size that is predicted to need at most this many instructions.
constexpr std::uint64_t kMaxParallelismInstructions = 30'000'000;

// A call is a timeout if it exceeds twice its predicted instruction count by this number.
constexpr std::uint64_t kTimeoutMargin = 400'000'000;

// The maximum size at which a single case is fully checked or has its depth counted. The shadow memory of a larger one
// might not fit.
constexpr std::size_t kMaxCheckedSingleSize = 1 << 21;

void subtract_cost(std::uint64_t& budget, std::uint64_t cost) { budget -= std::min(budget, cost); }

// Returns a size strictly between `passing_size` and `failing_size`. Most faults first appear at 2^k + 1, so the sizes
// 2^k and 2^k + 1 are preferred to the midpoint.
std::size_t choose_bisection_size(std::size_t passing_size, std::size_t failing_size) {
  if (std::has_single_bit(passing_size)) return passing_size + 1;
  const std::size_t power_of_two = std::bit_floor(failing_size - 1);
  return power_of_two > passing_size ? power_of_two : passing_size + (failing_size - passing_size) / 2;
}

}  // namespace

CaseTester::CaseTester(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission,
                       Outcome& outcome)
    : problem_(problem),
      options_(options),
      submission_(submission),
      outcome_(outcome),
      runner_(problem, options, submission, outcome),
      checked_sizes_(list_checked_sizes(problem)),
      inputs_(options.input.empty() ? list_exercise_inputs(problem) : std::vector<std::string_view>{options.input}),
      declared_cases_(list_declared_cases(problem, inputs_)),
      unchecked_budget_(kUncheckedBudget) {}

std::string CaseTester::run_cases() {
  if (!runner_.load_submission()) return "";
  if (options_.size) {
    run_single_case(*options_.size);
  } else {
    run_checked_sizes();
    bisect_failures();
    if (submission_.is_emulated() && !has_terminated_) count_accesses();
    measure_parallelism();  // The large sizes may use all of the remaining time.
    if (outcome_.findings.empty() && skip_reason_.empty()) run_large_sizes();
    measure_parallelism();
    bisect_failures();
  }
  for (Finding& finding : outcome_.findings) {
    if (finding.kind != FindingKind::kWrongResult) continue;
    if (outcome_.findings.size() > 1) {
      finding.cause = "It most likely follows from another finding; fix that first.";
    } else if (runner_.has_only_rounding_errors()) {
      attribute_to_rounding(finding);
    }
  }
  return skip_reason_;
}

std::string_view CaseTester::find_skip_reason(std::size_t size) const {
  if (runner_.predict_instructions(size) > unchecked_budget_)
    return "they would exceed the budget of emulated instructions";
  if (!runner_.fits_in_memory(size)) return "they would exceed the memory limit";
  return runner_.fits_in_time(size) ? "" : "they would exceed the time limit";
}

CaseResult CaseTester::run_limited_case(const TestCase& test_case, CallOptions call_options) {
  call_options.instruction_limit = kTimeoutMargin + 2 * runner_.predict_instructions(test_case.size);
  CaseResult result = runner_.run_case(test_case, call_options);
  if (!call_options.checks_all) subtract_cost(unchecked_budget_, result.report.instruction_count);
  return result;
}

void CaseTester::record_result(const TestCase& test_case, const CaseResult& result) {
  const auto next_size = outcome_.tested_sizes.lower_bound(result.size);
  const std::size_t passing_size = next_size == outcome_.tested_sizes.begin() ? 0 : *std::prev(next_size);
  for (const Finding& fault : result.faults) {
    if (failures_.try_emplace(fault.kind, test_case, passing_size).second) outcome_.add_finding(fault);
  }
  if (result.termination) runner_.add_termination_finding(result);
  has_terminated_ =
      result.termination || std::ranges::contains(outcome_.findings, FindingKind::kTimeout, &Finding::kind);
}

void CaseTester::run_single_case(std::size_t size) {
  if (!runner_.fits_in_memory(size)) {
    throw support::UsageError(fmt::format("the arrays of --size {} exceed the memory limit", size));
  }
  const TestCase test_case{size, inputs_.front(), options_.extents};
  const CallOptions call_options{.checks_all = size <= kMaxCheckedSingleSize,
                                 .instruction_limit = kTimeoutMargin + 2 * kUncheckedBudget};
  record_result(test_case, runner_.run_case(test_case, call_options));
}

void CaseTester::run_checked_sizes() {
  std::uint64_t checked_budget = kCheckedBudget;
  // Runs `test_case` with all checks if the checked budget suffices, and otherwise without them.
  const auto run_case = [&](const TestCase& test_case) {
    if (runner_.predict_instructions(test_case.size) < checked_budget) {
      const CaseResult result = runner_.run_case(test_case, {.checks_all = true, .instruction_limit = checked_budget});
      const bool has_exceeded_budget =
          result.termination && result.termination->cause == Termination::kInstructionLimit;
      subtract_cost(checked_budget, has_exceeded_budget ? checked_budget : result.report.instruction_count);
      if (!has_exceeded_budget) return record_result(test_case, result);
    }
    if (runner_.predict_instructions(test_case.size) <= unchecked_budget_) {
      return record_result(test_case, run_limited_case(test_case, {}));
    }
    skip_reason_ = find_skip_reason(test_case.size);
  };
  run_case({checked_sizes_.front(), inputs_.front()});
  // A file that launches a large grid at every size runs only the cases of highest priority.
  const std::uint64_t min_cost = std::max<std::uint64_t>(runner_.predict_instructions(checked_sizes_.front()), 1);
  for (const TestCase& test_case : select_checked_cases(problem_, inputs_, kCheckedBudget / 2 / min_cost)) {
    if (!has_terminated_) run_case(test_case);
  }
}

void CaseTester::run_large_case(const TestCase& test_case) {
  if (!outcome_.findings.empty()) return;
  if (const std::string_view reason = find_skip_reason(test_case.size); !reason.empty()) {
    skip_reason_ = reason;
    return;
  }
  const CaseResult result = run_limited_case(test_case, {});
  if (result.termination && result.termination->cause == Termination::kResourceLimit) {
    skip_reason_ = fmt::format("at size {}, {}", result.size, result.termination->finding.message);
    return;
  }
  record_result(test_case, result);
}

void CaseTester::run_large_sizes() {
  // The author's cases run first, so that the standard sizes cannot exhaust the budget before them.
  for (const TestCase& test_case : declared_cases_) {
    if (test_case.size > checked_sizes_.back()) run_large_case(test_case);
  }
  const std::string declared_skip_reason = std::exchange(skip_reason_, "");
  const std::string_view input = options_.input.empty() ? get_large_input(problem_) : options_.input;
  const std::vector<std::size_t> sizes = list_large_sizes(problem_);
  for (std::size_t index = 0; index < sizes.size() && skip_reason_.empty(); ++index) {
    // After the first, the last size but one is only a substitute for the last.
    if (index > 0 && index + 2 == sizes.size() && find_skip_reason(sizes.back()).empty()) continue;
    run_large_case({sizes[index], input});
  }
  if (skip_reason_.empty()) skip_reason_ = declared_skip_reason;
}

void CaseTester::bisect_failures() {
  for (auto [kind, failure] : std::exchange(failures_, {})) {
    auto& [failing_case, passing_size] = failure;
    if (!failing_case.extents.empty()) continue;  // No smaller size selects a similar shape.
    std::uint64_t budget = kBisectionBudget;
    for (std::size_t element_count = 0; failing_case.size - passing_size > 1 && !has_terminated_;) {
      const std::size_t size = choose_bisection_size(passing_size, failing_case.size);
      element_count += size;
      if (element_count > kMaxBisectedElements || runner_.predict_instructions(size) > budget) break;
      const CaseResult result = run_limited_case({size, failing_case.input}, {});
      if (result.termination) return record_result(failing_case, result);
      subtract_cost(budget, result.report.instruction_count);
      const auto fault = std::ranges::find(result.faults, kind, &Finding::kind);
      if (fault == result.faults.end() || result.size <= passing_size) {
        passing_size = size;
      } else {
        failing_case.size = std::min(size, result.size);  // The problem may have rounded the size up.
        outcome_.add_finding(*fault);
      }
    }
  }
}

void CaseTester::count_accesses() {
  constexpr std::size_t kMinConclusiveSize = 32;
  const std::size_t counted_size = std::min(kCountedSize, checked_sizes_.back());
  const std::size_t size =
      outcome_.has_only_correct_outputs() ? counted_size : std::min(counted_size, outcome_.max_correct_size);
  if (size < std::min(kMinConclusiveSize, counted_size) || runner_.predict_instructions(size) > kUncheckedBudget)
    return;
  const TestCase test_case{size, bench::kDefaultInput};
  const CaseResult result = run_limited_case(test_case, {.checks_all = true, .counts_accesses = true});
  record_result(test_case, result);
  if (result.termination || result.report.launch_aborted || !result.faults.empty()) return;
  if (size == counted_size) outcome_.counts = {result.size, result.report.totals, result.report.lines};

  std::uint64_t accessed_bytes = 0;
  for (const bench::LineCounts& line : result.report.lines) accessed_bytes += line.sectors > 0 ? line.bytes : 0;
  // The threshold is half of the input because a correct kernel may skip part of it, such as a secondary key that is
  // read only when the primary keys are equal.
  if (options_.rules.allow_host_work || 2 * accessed_bytes >= result.input_bytes) return;
  outcome_.add_finding(
      {.kind = FindingKind::kNotAllowed,
       .message = fmt::format("its kernels access {} bytes of global memory, and the input has {} bytes",
                              accessed_bytes, result.input_bytes),
       .cause = "The work must be done on the GPU, not copied to the host.",
       .size = result.size,
       .input = std::string(test_case.input),
       .shape = result.shape});
}

void CaseTester::measure_parallelism() {
  if (!submission_.is_emulated() || !outcome_.counts || !outcome_.findings.empty()) return;
  if (!outcome_.parallelism) {
    outcome_.parallelism = {outcome_.counts->size, outcome_.counts->totals, compute_min_parallelism(problem_)};
  }
  Parallelism& parallelism = *outcome_.parallelism;
  for (const std::size_t size : std::set(outcome_.tested_sizes)) {
    if (size <= parallelism.size + parallelism.size / 8) continue;
    if (!parallelism.needs_larger_size() || size > kMaxCheckedSingleSize ||
        runner_.predict_instructions(size) > kMaxParallelismInstructions || !runner_.fits_in_time(size)) {
      break;
    }
    const TestCase test_case{size, bench::kDefaultInput};
    const CaseResult result = run_limited_case(test_case, {.counts_accesses = true});
    if (result.termination && result.termination->cause == Termination::kResourceLimit) break;
    record_result(test_case, result);
    if (!outcome_.findings.empty()) return;
    parallelism = {result.size, result.report.totals, parallelism.min_ratio, parallelism.get_ratio()};
  }
}

}  // namespace checker
