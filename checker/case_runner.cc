#include "checker/case_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "bench/harness/trial.h"
#include "checker/fault_finding.h"

namespace checker {
namespace {

constexpr const char* kLargeOutOfBoundsCause =
    "It fails only at large sizes. Look for an array of fixed size, or an index that overflows an int.";

// A private problem's oracle may be quadratic in the size.
constexpr double kMaxOracleSeconds = 30;

// Beyond the smallest sizes, which expose any inexact final operation, a small error on bench::kExactInput is a lost
// term and not rounding.
constexpr std::size_t kMaxSizeWithExactInputRounding = 5;

}  // namespace

CaseRunner::CaseRunner(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission,
                       Outcome& outcome)
    : problem_(problem),
      options_(options),
      submission_(submission),
      outcome_(outcome),
      max_checked_size_(list_checked_sizes(problem).back()) {}

bool CaseRunner::load_submission() {
  const auto add_finding = [&](Finding finding) { outcome_.add_finding(std::move(finding)); };
  const auto termination = submission_.run_step(
      0, [&](RemoteDevice& /*device*/, const SolverMatch& match) { matched_spec_ = match.spec; }, add_finding);
  if (termination) add_finding(termination->finding);
  return !termination;
}

bench::Case CaseRunner::create_case(const TestCase& test_case) const {
  bench::CaseSpec spec = matched_spec_;
  spec.input = test_case.input;
  spec.size = test_case.size;
  spec.extents = test_case.extents;
  const std::size_t size = problem_.create_case(spec).size;
  // The inputs of a large size are independent of the seed, so that the largest affordable size is too. Those of
  // kCountedSize equal the inputs of `primlab run`.
  spec.seed = (size > max_checked_size_ ? 0 : options_.seed) + (size == kCountedSize ? 0 : size);
  return problem_.create_case(spec);
}

void CaseRunner::record_correctness(std::size_t size, bool is_correct) {
  is_correct_by_size_.try_emplace(size, true).first->second &= is_correct;
  outcome_.tested_sizes.insert(size);
  outcome_.max_correct_size = 0;
  for (const auto& [tested_size, was_correct] : is_correct_by_size_) {
    if (!was_correct) break;
    outcome_.max_correct_size = tested_size;
  }
}

CaseResult CaseRunner::run_case(const TestCase& test_case, const CallOptions& call_options) {
  const std::clock_t start_time = std::clock();
  const bench::Dataset dataset(create_case(test_case));
  CaseResult result{.size = dataset.call().size, .shape = dataset.call().shape, .input_bytes = dataset.bytes_read()};
  // The cost of another shape than the one that its size selects would distort the predictions.
  const auto record_cost = [&](CostModel& model, double cost) {
    if (test_case.extents.empty()) model.record_cost(result.size, cost);
  };
  record_cost(oracle_seconds_, static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC);
  const bool is_large = result.size > max_checked_size_ && !options_.size;
  const auto attribute_to_case = [&](Finding finding) {
    finding.size = result.size;
    finding.shape = result.shape;
    finding.input = test_case.input;
    if (is_large && finding.kind == FindingKind::kOutOfBounds) finding.cause = kLargeOutOfBoundsCause;
    return finding;
  };

  std::vector<bench::Fault> faults;
  result.termination = submission_.run_step(
      bench::Dataset::compute_required_bytes(dataset.call()),
      [&](RemoteDevice& device, const SolverMatch& match) {
        device.start_case(call_options);
        bench::Trial trial(device.make_solver(match.solver_index), device, bench::Placement::kDevice,
                           submission_.is_guarded());
        faults = trial.run_and_verify(dataset).faults;
        result.report = device.last_call();
      },
      [&](Finding finding) { outcome_.add_finding(attribute_to_case(std::move(finding))); });
  if (result.termination) {
    if (result.termination->cause == Termination::kInstructionLimit) {
      result.termination->finding.message += fmt::format(" of {} million", call_options.instruction_limit / 1'000'000);
    }
    result.termination->finding = attribute_to_case(result.termination->finding);
    return result;
  }

  record_cost(instructions_, static_cast<double>(result.report.instruction_count));
  record_cost(host_seconds_, result.report.host_seconds);
  total_host_seconds_ += result.report.host_seconds;
  if (call_options.checks_all && submission_.is_emulated()) {
    outcome_.max_checked_size = std::max(outcome_.max_checked_size, result.size);
  }
  record_correctness(result.size, !result.report.launch_aborted &&
                                      !std::ranges::contains(faults, bench::Fault::kWrongResult, &bench::Fault::kind));
  if (result.report.launch_aborted) return result;
  for (const bench::Fault& fault : faults) {
    result.faults.push_back(attribute_to_case(make_fault_finding(fault, dataset, is_large)));
    if (fault.kind != bench::Fault::kWrongResult) continue;
    has_only_rounding_errors_ &= fault.is_rounding_error && (test_case.input != bench::kExactInput ||
                                                             test_case.size <= kMaxSizeWithExactInputRounding);
  }
  return result;
}

void CaseRunner::add_termination_finding(const CaseResult& result) {
  record_correctness(result.size, false);
  const Finding& finding = result.termination.value().finding;
  // An error-checking macro exits, and Thrust throws, after a failure that is already reported.
  const bool follows_cuda_error = std::ranges::any_of(outcome_.findings, [&](const Finding& other) {
    return other.size == result.size &&
           (other.kind == FindingKind::kCudaError || other.kind == FindingKind::kOutOfBounds);
  });
  if (finding.kind != FindingKind::kCrash || !follows_cuda_error) outcome_.add_finding(finding);
}

std::uint64_t CaseRunner::predict_instructions(std::size_t size) const {
  constexpr double kMaxPrediction = 1e18;
  return static_cast<std::uint64_t>(std::clamp(instructions_.predict_cost(size), 0.0, kMaxPrediction));
}

bool CaseRunner::fits_in_memory(std::size_t size) const {
  return bench::Dataset::compute_required_bytes(create_case({size, bench::kDefaultInput})) <=
         submission_.get_max_dataset_bytes();
}

bool CaseRunner::fits_in_time(std::size_t size) const {
  return 2 * host_seconds_.predict_cost(size) <= options_.time_limit_seconds - total_host_seconds_ &&
         oracle_seconds_.predict_cost(size) <= kMaxOracleSeconds;
}

}  // namespace checker
