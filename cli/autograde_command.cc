#include "cli/autograde_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "course/class_list.h"
#include "course/course_file.h"
#include "course/files.h"
#include "course/gradebook.h"
#include "course/gradescope_metadata.h"
#include "course/store.h"
#include "support/errors.h"
#include "support/stop_signals.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

// Throws UsageError if `directory` is accessible to the user `nobody`, under which the submission runs.
void require_private_directory(const fs::path& directory) {
  const auto probe_access = [absolute_path = fs::canonical(directory)] {
    checker::drop_privileges();
    _exit(access(absolute_path.c_str(), X_OK) == 0 ? 1 : 0);
  };
  if (!process::run(probe_access, {.cpu_seconds = 10, .memory_bytes = 1 << 30, .output_bytes = 1 << 10}).succeeded()) {
    throw support::UsageError(fmt::format("{:?} must not be accessible to other users", directory.string()));
  }
}

}  // namespace

void run_autograde_command(const AutogradeOptions& options) {
  process::defer_stop_signals();
  const process::Clock::time_point deadline = process::Clock::now() + std::chrono::seconds(options.time_budget_seconds);
  if (geteuid() != 0) {
    throw support::UsageError("the autograder must run as root, so that the submission can run as another user");
  }
  for (const fs::path& secret_path : {options.course_file, options.results_path}) {
    require_private_directory(fs::absolute(secret_path).parent_path());
  }
  const course::Course course = course::read_seeded_course_file(options.course_file);
  const support::TemporaryDirectory work_directory;
  const course::ResultStore store(work_directory.path(), course);
  const std::vector<course::GradingEntry> entries =
      store.add_submission(course::read_sources({{options.submission_directory, ""}}));

  // Gradescope puts its metadata beside the directory of the submission.
  const course::GradescopeSubmission metadata = course::read_autograder_metadata(
      fs::canonical(options.submission_directory).parent_path() / course::kAutograderMetadataName);
  const course::Lateness lateness = compute_group_lateness(course, metadata);

  // Writes a complete results file after each exercise, in case the container is stopped.
  const auto write_results = [&] {
    course::StudentResults student{.lateness = lateness};
    for (const course::GradingEntry& entry : entries) student.results.push_back(store.get_result(entry));
    reports::Json results = make_gradescope_results(course, student);
    results["extra_data"] = metadata.extra_data;
    course::write_file(options.results_path, results.dump(2) + '\n');
  };
  write_results();

  const checker::Isolation isolation(checker::Isolation::kOtherUser);
  checker::require_working_judge(course.exercises.front().problem(), {}, isolation);
  auto remaining_task_count =
      std::ranges::count_if(entries, [](const course::GradingEntry& entry) { return entry.task.has_value(); });
  for (const course::GradingEntry& entry : entries) {
    if (!entry.task) continue;
    // Divides the remaining time equally among the remaining exercises, so that an infinite loop consumes only the time
    // budget of its own exercise.
    const process::Clock::time_point now = process::Clock::now();
    try {
      store.judge_task(*entry.task, isolation, std::nullopt, now + (deadline - now) / remaining_task_count--);
    } catch (const std::runtime_error& error) {
      std::cerr << fmt::format("primlab: {}: {}\n", entry.task->exercise_name, error.what());
    }
    write_results();
  }
}

}  // namespace cli
