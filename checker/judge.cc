#include "checker/judge.h"

#include <boost/interprocess/sync/file_lock.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>
#include <fstream>

#include "checker/case_tester.h"
#include "checker/case_trace.h"
#include "checker/fault_finding.h"
#include "checker/timing.h"
#include "reports/format.h"
#include "support/errors.h"

namespace checker {
namespace {

void require_valid_case_selection(const bench::Problem& problem, const JudgeOptions& options) {
  if (options.size && (*options.size == 0 || *options.size > get_max_exercise_size(problem))) {
    throw support::UsageError(fmt::format("--size {} is not between 1 and {}, the largest size of {}", *options.size,
                                          get_max_exercise_size(problem), problem.full_name()));
  }
  std::vector<std::string_view> inputs = list_exercise_inputs(problem);
  if (!std::ranges::contains(inputs, get_large_input(problem))) inputs.push_back(get_large_input(problem));
  if (!options.input.empty() && !std::ranges::contains(inputs, options.input)) {
    throw support::UsageError(fmt::format("--input {:?} is not an input of {}; choose from: {}", options.input,
                                          problem.full_name(), fmt::join(inputs, ", ")));
  }
}

// Runs the test cases on `submission`, which is built for `device_name`. Returns false if a size was skipped.
bool test_on_device(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission,
                    const std::string& device_name, Outcome& outcome) {
  const std::string skip_reason = CaseTester(problem, options, submission, outcome).run_cases();
  submission.stop_runner();
  if (!outcome.findings.empty()) return skip_reason.empty();
  outcome.devices.push_back(device_name);
  if (submission.is_emulated() && outcome.parallelism && outcome.parallelism->is_serial()) {
    outcome.notes.push_back(outcome.parallelism->format_note());
  }
  if (!skip_reason.empty()) {
    outcome.notes.push_back(
        fmt::format("The largest size verified on the {} is {}. Larger sizes were skipped, which "
                    "does not fail the file: {}.",
                    submission.is_emulated() ? "emulator" : "GPU", outcome.max_correct_size, skip_reason));
  }
  return skip_reason.empty();
}

// Times `submission` on the GPU. A fault at the timed size is a finding, unless it is only a rounding error or an
// exceeded limit, which leave the submission untimed.
void time_on_gpu(const bench::Problem& problem, const JudgeOptions& options, const bench::GpuInfo& gpu,
                 BuiltSubmission& submission, Outcome& outcome) {
  bench::CaseSpec spec;
  std::optional<Finding> failure;
  bool fails_file = true;
  std::size_t call_count = 0;
  const auto termination = submission.run_step(
      0,
      [&](RemoteDevice& device, const SolverMatch& match) {
        spec = match.spec;
        spec.seed = options.seed;
        device.fault_handler = [&](const bench::Fault& fault, const bench::Dataset& data) {
          failure = make_fault_finding(fault, data, true);
          fails_file = !fault.is_rounding_error;
          if (fault.is_rounding_error) attribute_to_rounding(*failure);
        };
        const auto solve = [&, call_solver = device.make_solver(match.solver_index)](auto arguments) {
          ++call_count;
          call_solver(arguments);
        };
        outcome.timings = time_submission(problem, spec, solve, device, gpu);
      },
      [&](Finding finding) { outcome.add_finding(std::move(finding)); });
  submission.stop_runner();
  if (termination) {
    failure = termination->finding;
    fails_file = termination->cause == Termination::kFault && failure->kind != FindingKind::kTimeout;
  }
  if (!failure) {
    if (options.times_lab_variants)
      std::ranges::copy(time_lab_variants(problem, spec, gpu), std::back_inserter(outcome.timings));
    return;
  }
  outcome.timings = nullptr;
  failure->size = get_timed_size(problem);
  failure->input = call_count > 1 ? spec.input : problem.make_warmup_spec(spec).input;
  if (!fails_file) {
    outcome.notes.push_back(
        fmt::format("It was not timed at {} elements: {}.", reports::format_size(failure->size), failure->message));
    return;
  }
  std::erase(outcome.devices, "gpu");
  outcome.add_finding(*failure);
}

void judge_on_gpu(const bench::Problem& problem, const JudgeOptions& options, const bench::GpuInfo& gpu,
                  BuiltSubmission& submission, Outcome& outcome) {
  // Removes the emulator's `unsupported` findings, because the GPU run determines the verdict instead.
  if (std::erase_if(outcome.findings,
                    [](const Finding& finding) { return finding.kind == FindingKind::kUnsupported; }) > 0) {
    outcome.notes.emplace_back(
        "The emulator cannot run this file, so its outputs were verified but races were not checked.");
  }
  boost::interprocess::file_lock gpu_lock;
  if (!options.gpu_lock_file.empty()) {
    std::ofstream(options.gpu_lock_file, std::ios::app).close();
    gpu_lock = boost::interprocess::file_lock(options.gpu_lock_file.c_str());
    gpu_lock.lock();
  }
  const bool has_run_all_sizes = test_on_device(problem, options, submission, "gpu", outcome);
  if (has_run_all_sizes && outcome.findings.empty() && options.guarded && !options.size) {
    time_on_gpu(problem, options, gpu, submission, outcome);
  }
}

}  // namespace

Outcome judge_submission(const bench::Problem& problem, const Submission& submission, const JudgeOptions& options,
                         const Isolation& isolation) {
  require_valid_case_selection(problem, options);
  omp_set_num_threads(1);  // OpenMP's thread pool does not survive fork().
  Outcome outcome;
  if (options.on_emulator) {
    BuiltSubmission built(problem, submission, options, isolation, std::nullopt, outcome);
    if (built.can_run()) test_on_device(problem, options, built, "emulator", outcome);
    if (built.can_run() && options.traces_case) trace_case(problem, options, built, outcome);
  }
  // A submission that failed on the emulator is not run on the GPU, where it could hang or pass nondeterministically.
  if (options.gpu && outcome.get_verdict() != Verdict::kFailed) {
    BuiltSubmission built(problem, submission, options, isolation, options.gpu, outcome);
    if (built.can_run()) judge_on_gpu(problem, options, *options.gpu, built, outcome);
  }
  return outcome;
}

void require_working_judge(const bench::Problem& problem, const JudgeOptions& options, const Isolation& isolation) {
  const support::TemporaryDirectory directory;
  std::ofstream(directory.path() / "test.cu") << "__global__ void kernel() {}\nvoid solve() { kernel<<<1, 1>>>(); }\n";
  const Submission submission("test.cu", directory.path());
  for (const bool on_emulator : {true, false}) {
    if (!on_emulator && !options.gpu) return;
    const JudgeOptions single_device_options{.on_emulator = on_emulator,
                                             .gpu = on_emulator ? std::nullopt : options.gpu};
    // A signature mismatch is the expected finding, because it is detected only after a successful build and load.
    const Finding finding = judge_submission(problem, submission, single_device_options, isolation).findings.at(0);
    if (finding.message != kWrongParametersMessage) {
      throw support::EnvironmentError("a test file cannot be judged here: " + finding.message);
    }
  }
}

}  // namespace checker
