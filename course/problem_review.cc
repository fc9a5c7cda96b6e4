#include "course/problem_review.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <regex>
#include <thread>

#include "checker/exercise.h"
#include "checker/outcome_format.h"
#include "course/files.h"
#include "course/result.h"
#include "support/errors.h"
#include "support/stop_signals.h"
#include "support/text_decoding.h"

namespace course {
namespace {

namespace fs = std::filesystem;

// Throws UsageError if the file `name` of `exercise` includes another file of the problem that is not in its `headers`.
void require_declared_includes(const Exercise& exercise, const fs::path& name) {
  static const std::regex kIncludePattern(R"re(^\s{0,99}#\s{0,99}include\s{0,99}["<]([^">\n]{1,255})[">])re",
                                          std::regex::multiline);
  const bench::Problem& problem = exercise.problem();
  const std::string text = support::decode_text(read_file(exercise.directory / name));
  for (std::sregex_iterator match(text.begin(), text.end(), kIncludePattern); match != std::sregex_iterator();
       ++match) {
    const fs::path header = (name.parent_path() / match->str(1)).lexically_normal();
    const auto is_header = [&](const fs::path& declared) { return declared.lexically_normal() == header; };
    if (!fs::is_regular_file(exercise.directory / header) || std::ranges::any_of(problem.headers, is_header)) continue;
    throw support::UsageError(
        fmt::format("{0}: {1} includes {2:?}, which students would not receive; add {2:?} to .headers",
                    problem.full_name(), name.string(), header.string()));
  }
}

void judge_solution(const Exercise& exercise, const checker::Submission& solution, checker::JudgeOptions options) {
  process::defer_stop_signals();
  std::cerr << fmt::format("Checking {}\n", checker::sanitize_text(solution.name()));
  // The solution tests the problem, so it may use any library.
  options.rules.thrust = options.rules.lib = true;
  options.core_count = std::max(std::thread::hardware_concurrency(), 1U);
  const checker::Outcome outcome =
      checker::judge_submission(exercise.problem(), solution, options, checker::Isolation(checker::Isolation::kNone));
  if (outcome.get_verdict() == checker::Verdict::kFailed) {
    throw support::UsageError(
        fmt::format("{} fails its own solution, so the problem or the solution has a mistake:\n{}", exercise.name,
                    boost::trim_copy(checker::format_outcome(exercise.name, solution, outcome))));
  }
  if (outcome.get_verdict() == checker::Verdict::kUnsupported) {
    std::cerr << fmt::format("primlab: {}: the emulator cannot run the solution: {}\n", exercise.name,
                             checker::sanitize_text(outcome.findings.front().message));
    return;
  }
  const Result result = make_result(outcome, "");
  for (const checker::Finding& missed_goal : list_missed_goals(exercise, result)) {
    std::cerr << fmt::format("primlab: {}: the solution misses a goal: {}\n", exercise.name, missed_goal.message);
  }
  if (is_too_serial(exercise, result)) {
    std::cerr << fmt::format("primlab: {}: set allow_serial = true if such an answer should earn full marks\n",
                             exercise.name);
  }
}

}  // namespace

std::string compute_problem_digest(const Exercise& exercise) {
  if (exercise.module_path.empty()) return "";
  std::string digests = compute_sha256(read_file(exercise.module_path));
  for (const std::string_view name : exercise.problem().list_distributed_files()) {
    digests += compute_sha256(read_file(exercise.directory / name));
  }
  return compute_sha256(digests);
}

void require_distributed_headers(const Course& course) {
  for (const Exercise& exercise : course.exercises) {
    if (exercise.module_path.empty()) continue;
    const bench::Problem& problem = exercise.problem();
    for (const std::string_view name : problem.headers) require_declared_includes(exercise, name);
    if (fs::exists(exercise.directory / "starter.cu")) {
      require_declared_includes(exercise, "starter.cu");
      continue;
    }
    const bench::Case call = checker::create_smallest_case(problem);
    for (const bench::Case::Parameter& parameter : call.parameters) {
      if (!parameter.type.needs_header || !problem.headers.empty()) continue;
      throw support::UsageError(
          fmt::format("{}: students need the definition of {}; move it to a header, and add that to .headers",
                      problem.full_name(), parameter.type.name));
    }
  }
}

void require_passing_solutions(const Course& course, const std::optional<fs::path>& cache_directory) {
  for (const Exercise& exercise : course.exercises) {
    const fs::path solution_path = exercise.directory / "solution.cu";
    if (exercise.module_path.empty() || !fs::exists(solution_path)) continue;
    const checker::Submission solution(solution_path);
    const checker::JudgeOptions options = course.make_judge_options(exercise);
    const std::string record_name =
        "solution-" + compute_sha256(fmt::format("{} {} {} {}", compute_problem_digest(exercise), options.seed,
                                                 options.time_limit_seconds, solution.text()));
    if (cache_directory && fs::exists(*cache_directory / record_name)) continue;
    judge_solution(exercise, solution, options);
    if (cache_directory) write_file(*cache_directory / record_name, "");
  }
}

}  // namespace course
