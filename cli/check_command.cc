#include "cli/check_command.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "builder/problem_directory.h"
#include "checker/case_runner.h"
#include "checker/exercise.h"
#include "checker/outcome_format.h"
#include "cli/exit_status.h"
#include "cli/problem_arguments.h"
#include "cli/view_output.h"
#include "course/course_file.h"
#include "course/file_watcher.h"
#include "course/private_problem.h"
#include "course/result.h"
#include "course/student_workspace.h"
#include "support/errors.h"
#include "support/stop_signals.h"

namespace cli {
namespace {

namespace fs = std::filesystem;
using course::Course;
using course::StudentWorkspace;

// Adds a note with the options that repeat the first failing case of `outcome`, if there is one.
void add_rerun_note(checker::Outcome& outcome) {
  const auto finding = std::ranges::find_if(outcome.findings, &checker::Finding::size);
  if (finding == outcome.findings.end()) return;
  outcome.notes.push_back(fmt::format(
      "To run only that case and see its whole output, add: {} --input {}",
      finding->shape.empty() ? fmt::format("--size {}", finding->size) : "--shape " + finding->shape, finding->input));
}

// Checks files against the exercises of one course. Inside a student's course directory, it also records the progress.
class CheckSession {
 public:
  explicit CheckSession(const CheckOptions& options)
      : options_(options),
        workspace_(options.problem_directory.empty() ? StudentWorkspace::find_current() : std::nullopt),
        course_(load_course()) {}

  [[nodiscard]] const Course& course() const { return course_; }
  [[nodiscard]] const std::optional<StudentWorkspace>& workspace() const { return workspace_; }

  [[nodiscard]] fs::path get_source_path(const course::Exercise& exercise) const {
    if (!options_.file.empty()) return options_.file;
    if (workspace_) return workspace_->get_answer_path(exercise);
    throw support::UsageError(
        fmt::format("check needs a .cu file that defines {}", checker::format_exercise_signature(exercise.problem())));
  }

  struct CheckResult {
    std::string text;
    int status;
    course::Score score;
  };

  CheckResult check_exercise(const course::Exercise& exercise) {
    const checker::Submission submission(get_source_path(exercise));
    std::optional<support::OutputFile> view_file;
    if (!options_.view_path.empty()) view_file.emplace(options_.view_path, view::kPageKind);
    checker::Outcome outcome = checker::judge_submission(exercise.problem(), submission, make_judge_options(exercise),
                                                         checker::Isolation(checker::Isolation::kNone));
    const course::Result result = course::make_result(outcome, "");
    outcome.findings.append_range(course::list_missed_goals(exercise, result));
    if (view_file) {
      write_view(
          *view_file,
          {submission.name(), std::move(outcome.trace), outcome.findings, {{submission.name(), submission.text()}}});
    }
    // Only a check of all cases, compiled as the grader compiles it, determines the progress and the points.
    const bool is_complete = !options_.is_single_case() && options_.input.empty() && options_.macros.empty() &&
                             options_.include_directories.empty();
    if (!options_.is_single_case() && !options_.as_json) add_rerun_note(outcome);
    if (workspace_ && is_complete) {
      workspace_->write_editor_settings();
      if (std::error_code error;
          fs::equivalent(get_source_path(exercise), workspace_->get_answer_path(exercise), error)) {
        workspace_->record_check(exercise, submission.text(), outcome.findings.empty());
      }
    }

    CheckResult check_result{.status = outcome.findings.empty() ? kExitSuccess : kExitCheckFailed,
                             .score = compute_score(exercise, result)};
    if (outcome.get_verdict() == checker::Verdict::kUnsupported) check_result.status = kExitError;
    check_result.text =
        options_.as_json ? reports::to_json_line(checker::make_outcome_json(exercise.name, submission, outcome)) + '\n'
                         : checker::format_outcome(exercise.name, submission, outcome);
    if (!options_.as_json && is_complete && exercise.get_max_points() > 0)
      check_result.text += check_result.score.to_text();
    return check_result;
  }

  // Like check_exercise, but prints an error instead of throwing it, so that the remaining files are still checked.
  CheckResult check_or_report_error(const course::Exercise& exercise) try {
    return check_exercise(exercise);
  } catch (const support::UsageError& error) {
    return report_error(error);
  } catch (const support::EnvironmentError& error) {
    return report_error(error);
  }

 private:
  static CheckResult report_error(const std::exception& error) {
    std::cerr << "primlab: " << error.what() << '\n';
    return {.status = kExitError};
  }

  [[nodiscard]] Course load_course() const {
    if (!options_.course_file.empty()) return course::read_course_file(options_.course_file);
    if (!options_.problem_directory.empty()) return course::load_directory_course(options_.problem_directory);
    return workspace_ ? workspace_->load_course() : course::load_built_in_course();
  }

  checker::JudgeOptions make_judge_options(const course::Exercise& exercise) {
    if (!gpu_search_) gpu_search_ = detect_gpu(options_.device);
    checker::JudgeOptions options = course_.make_judge_options(exercise);
    if (options_.seed) options.seed = *options_.seed;
    options.time_limit_seconds = options_.time_limit_seconds.value_or(options.time_limit_seconds);
    options.on_emulator = options_.device != DeviceChoice::kRequireGpu;
    options.gpu = gpu_search_->gpu;
    options.guarded = options_.guarded;
    options.core_count = static_cast<unsigned>(omp_get_num_procs());
    options.include_directories = options_.include_directories;
    if (!options_.problem_directory.empty() && options_.course_file.empty()) {
      options.include_directories.push_back(options_.problem_directory);
    }
    options.macros = options_.macros;
    options.size = options_.size;
    options.input = options_.input;
    if (!options_.shape.empty()) {
      const bench::Dimensions dimensions = exercise.problem().dimensions;
      options.extents = bench::parse_shape(dimensions, options_.shape, options_.size.value_or(checker::kCountedSize));
      options.size = bench::compute_size(dimensions, options.extents);
    }
    options.traces_case = !options_.view_path.empty();
    return options;
  }

  const CheckOptions& options_;
  std::optional<StudentWorkspace> workspace_;
  Course course_;
  std::optional<GpuDetection> gpu_search_;
};

bool has_source_extension(const std::string& path) {
  return std::ranges::any_of(std::array{".cu", ".cpp", ".cc", ".cxx"},
                             [&](const char* extension) { return boost::iends_with(path, extension); });
}

int check_all_exercises(CheckSession& session, bool as_json) {
  int status = kExitSuccess;
  double earned_points = 0;
  for (const course::Exercise& exercise : session.course().exercises) {
    if (!as_json && session.workspace()->is_unmodified_starter(exercise)) {
      status = std::max(status, kExitCheckFailed);
      continue;
    }
    const CheckSession::CheckResult check_result = session.check_or_report_error(exercise);
    std::cout << check_result.text << (as_json ? "" : "\n") << std::flush;
    status = std::max(status, check_result.status);
    earned_points += check_result.score.sum_earned_points();
  }
  if (as_json) return status;
  std::cout << session.workspace()->format_progress(session.course());
  if (const double course_points = session.course().get_max_points(); course_points > 0) {
    std::cout << fmt::format("{} of {} points on these inputs\n", course::format_points(earned_points),
                             course::format_points(course_points));
  }
  return status;
}

[[noreturn]] void watch_files(CheckSession& session, std::vector<const course::Exercise*> exercises, bool as_json) {
  const std::optional<StudentWorkspace>& workspace = session.workspace();
  const auto check_and_print = [&](const course::Exercise* exercise) {
    if (!as_json) std::cout << (isatty(STDOUT_FILENO) != 0 ? "\x1b[H\x1b[2J" : "\n");
    if (exercise != nullptr) {
      std::cerr << "Checking " << checker::sanitize_text(session.get_source_path(*exercise)) << '\n';
      std::cout << std::flush << session.check_or_report_error(*exercise).text;
    }
    if (!as_json) {
      std::cout << '\n'
                << (workspace ? workspace->format_progress(session.course()) : "")
                << "Save a file to check it again. Ctrl-C stops.\n";
    }
    std::cout << std::flush;
  };

  std::vector<fs::path> files(exercises.size());
  std::ranges::transform(exercises, files.begin(),
                         [&](const course::Exercise* exercise) { return session.get_source_path(*exercise); });
  course::FileWatcher watcher(files);
  if (exercises.size() == 1) {
    check_and_print(exercises.front());
  } else {
    // Checks each exercise whose file has no recorded verdict, because it may have changed before the watcher started.
    for (const course::Exercise* exercise : exercises) {
      if (!workspace->has_passed(*exercise)) check_and_print(exercise);
    }
    check_and_print(workspace->find_next_exercise(session.course()));
  }
  while (true) check_and_print(exercises[watcher.wait_for_save()]);
}

// Checks each file of list_checked_files, and returns the highest exit status.
int check_directory_files(CheckOptions options) {
  const std::vector<fs::path> paths = list_checked_files(options.problem_directory);
  if (paths.empty() || ((options.watch || !options.view_path.empty()) && paths.size() > 1)) {
    throw support::UsageError(fmt::format("{:?} has {} .cu files to check; give one file after the directory",
                                          options.problem_directory.string(), paths.size()));
  }
  int status = kExitSuccess;
  for (const fs::path& path : paths) {
    if (path != paths.front() && !options.as_json) std::cout << '\n';
    options.file = path;
    status = std::max(status, run_check_command(options));
    std::cout << std::flush;
  }
  return status;
}

}  // namespace

int run_check_command(CheckOptions options) {
  process::defer_stop_signals();
  // If the only argument is a source file, its directory or its stem identifies the exercise.
  if (options.file.empty() && has_source_extension(options.exercise) && fs::exists(options.exercise)) {
    options.file = options.exercise;
    options.exercise = infer_exercise(options.file);
    if (const checker::Submission submission(options.file); submission.is_whole_program()) {
      throw support::UsageError(submission.format_exec_advice());
    }
  }
  if (!options.view_path.empty() && options.device == DeviceChoice::kRequireGpu)
    throw support::UsageError("--view draws the emulator's trace, so it cannot be combined with --device gpu");
  if (is_directory_argument(options.exercise)) {
    options.problem_directory = options.exercise;
    options.exercise = builder::load_problem_directory(options.problem_directory).problem_name;
    if (options.file.empty()) return check_directory_files(options);
  }
  CheckSession session(options);
  std::vector<const course::Exercise*> exercises;
  if (options.exercise.empty()) {
    if (options.is_single_case() || !options.input.empty() || !options.view_path.empty())
      throw support::UsageError("--size, --shape, --input and --view need an exercise or a file");
    if (!session.workspace()) {
      throw support::UsageError(fmt::format("check needs LAB/PROBLEM and a file, as {}", course::kNoWorkspaceMessage));
    }
    for (const course::Exercise& exercise : session.course().exercises) exercises.push_back(&exercise);
  } else {
    exercises = {&session.course().find_exercise(options.exercise)};
  }
  if (options.watch) watch_files(session, exercises, options.as_json);
  if (options.exercise.empty()) return check_all_exercises(session, options.as_json);
  const CheckSession::CheckResult check_result = session.check_exercise(*exercises.front());
  std::cout << check_result.text;
  return check_result.status;
}

}  // namespace cli
