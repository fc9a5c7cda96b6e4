#include "cli/grade_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include "checker/outcome_format.h"
#include "cli/exit_status.h"
#include "course/class_list.h"
#include "course/course_file.h"
#include "course/files.h"
#include "course/grades_directory.h"
#include "course/problem_review.h"
#include "course/similarity_export.h"
#include "course/workers.h"
#include "support/errors.h"
#include "support/resources.h"
#include "support/stop_signals.h"

namespace cli {
namespace {

namespace fs = std::filesystem;
using course::Course;
using course::Task;

// The sandbox and the GPU of this machine. The constructor throws EnvironmentError unless a test file can be judged.
struct GradingEnvironment {
  GradingEnvironment(const Course& course, DeviceChoice device) : isolation(checker::Isolation::kBubblewrap) {
    if (std::ranges::any_of(course.exercises, &course::Exercise::needs_gpu)) {
      const GpuDetection search = detect_gpu(device);
      gpu = search.gpu;
      if (!search.unavailable_reason.empty()) {
        std::cerr << "primlab: speed goals are left for review: " << search.unavailable_reason << '\n';
      }
    }
    try {
      checker::require_working_judge(course.exercises.front().problem(), {.gpu = gpu}, isolation);
    } catch (const std::runtime_error& error) {
      throw support::EnvironmentError(
          fmt::format("grade runs submissions only under bubblewrap, which failed on this machine: {}", error.what()));
    }
  }

  checker::Isolation isolation;
  std::optional<bench::GpuInfo> gpu;
};

// Returns a callback that redraws one line on a terminal, and otherwise prints a line for each 5% of `task_count`.
course::ProgressCallback make_progress_printer(std::size_t task_count) {
  return [task_count, start_time = process::Clock::now(),
          previous_count = std::size_t{0}](std::size_t done_count) mutable {
    const bool is_terminal = isatty(STDERR_FILENO) != 0;
    if (!is_terminal && 20 * std::exchange(previous_count, done_count) / task_count == 20 * done_count / task_count) {
      return;
    }
    const double elapsed_minutes =
        std::chrono::duration<double, std::ratio<60>>(process::Clock::now() - start_time).count();
    const double remaining_minutes =
        elapsed_minutes / static_cast<double>(done_count) * static_cast<double>(task_count - done_count);
    std::cerr << fmt::format("{}[{}/{}] files judged, about {:.0f} min left{}", is_terminal ? "\r\x1b[K" : "",
                             done_count, task_count, remaining_minutes,
                             is_terminal && done_count < task_count ? "" : "\n");
  };
}

struct ClassSubmissions {
  course::ClassList class_list;
  std::vector<std::vector<course::GradingEntry>> entries;  // Indexed by submitter, then by exercise.
};

ClassSubmissions read_class_submissions(const fs::path& export_path, const Course& course, const course::Roster& roster,
                                        const course::ResultStore& store) {
  const course::OpenedExport class_export(export_path, course);
  ClassSubmissions submissions;
  std::vector<course::Submitter> submitters;
  for (const course::Student& student : class_export.students()) {
    const course::Sources sources = course::read_sources(student.uploads);
    submitters.push_back({student, sources.list_upload_times()});
    submissions.entries.push_back(store.add_submission(sources));
  }
  submissions.class_list = make_class_list(course, submitters, roster);
  return submissions;
}

// Returns the tasks that have no final result in `store`. Identical submissions produce one task.
std::vector<Task> list_pending_tasks(const ClassSubmissions& submissions, const course::ResultStore& store,
                                     bool is_gpu_available) {
  std::map<std::string, Task> tasks_by_key;
  for (const std::vector<course::GradingEntry>& entries : submissions.entries) {
    for (const course::GradingEntry& entry : entries) {
      if (entry.task) tasks_by_key.emplace(entry.task->result_key, *entry.task);
    }
  }
  std::vector<Task> pending_tasks;
  for (const auto& [key, task] : tasks_by_key) {
    if (!store.is_done(task, is_gpu_available)) pending_tasks.push_back(task);
  }
  std::cerr << fmt::format("Students: {}; files: {}; cached results: {}\n", submissions.entries.size(),
                           tasks_by_key.size(), tasks_by_key.size() - pending_tasks.size());
  return pending_tasks;
}

// Copies the results from `store` into the class list, and returns the number of files that were not judged.
std::size_t collect_results(const course::ResultStore& store, ClassSubmissions& submissions) {
  std::size_t unjudged_count = 0;
  for (std::size_t student_index = 0; student_index < submissions.entries.size(); ++student_index) {
    for (const course::GradingEntry& entry : submissions.entries[student_index]) {
      if (entry.task && !store.is_done(*entry.task, false)) ++unjudged_count;
      submissions.class_list.students[student_index].results.push_back(store.get_result(entry));
    }
  }
  return unjudged_count;
}

std::vector<std::string> make_shard_command(const GradeOptions& options) {
  return {support::get_program_path(),      "grade-shard", "--device",
          get_device_name(options.device),  "--out",       fs::absolute(options.output_directory),
          fs::absolute(options.course_file)};
}

void validate_grade_paths(const GradeOptions& options) {
  if (!fs::exists(options.input_path)) {
    throw support::UsageError(fmt::format("the submissions path {:?} does not exist", options.input_path.string()));
  }
  const fs::path relative_output_path = fs::weakly_canonical(fs::absolute(options.output_directory))
                                            .lexically_relative(fs::canonical(options.input_path));
  if (*relative_output_path.begin() != "..") {
    throw support::UsageError(
        fmt::format("--out {:?} is inside the submissions directory {:?}; choose a directory outside it",
                    options.output_directory.string(), options.input_path.string()));
  }
}

}  // namespace

int run_grade_command(const GradeOptions& options) {
  process::defer_stop_signals();
  const Course course = course::read_seeded_course_file(options.course_file);
  validate_grade_paths(options);
  const course::Roster roster =
      options.roster_file ? course::read_roster(*options.roster_file, course.title) : course::Roster{};
  std::optional<GradingEnvironment> environment;
  if (!options.use_slurm) environment.emplace(course, options.device);
  const course::GradesDirectory output(options.output_directory);
  output.require_same_course(course);
  course::require_passing_solutions(course, output.work_directory());
  const course::ResultStore store(output.work_directory(), course);

  ClassSubmissions submissions = read_class_submissions(options.input_path, course, roster, store);
  const std::vector<Task> tasks = list_pending_tasks(submissions, store, options.use_slurm || environment->gpu);
  if (environment) {
    judge_locally(tasks, store, environment->isolation, environment->gpu,
                  options.job_count.value_or(course::get_default_job_count()), make_progress_printer(tasks.size()));
  } else if (!tasks.empty()) {
    judge_on_slurm(tasks, store, {make_shard_command(options), options.sbatch_options},
                   make_progress_printer(tasks.size()));
  }

  const std::size_t unjudged_count = collect_results(store, submissions);
  auto& [students, warnings] = submissions.class_list;
  if (options.roster_file) sort_by_display_name(students);
  output.write_grades(course, students, roster.max_points, warnings);
  for (const std::string& warning : warnings) std::cerr << "primlab: " << warning << '\n';
  const auto review_count = std::ranges::count_if(
      students, [&](const course::StudentResults& student) { return !grade_student(course, student).is_decided; });
  std::cout << fmt::format("Students graded: {}; to review: {}\nGradebook: {}\nOverview: {}\n", students.size(),
                           review_count, output.gradebook_path().string(), output.overview_path().string());
  if (unjudged_count > 0) {
    throw support::EnvironmentError(
        fmt::format("files not judged: {}; run the same command again to retry them", unjudged_count));
  }
  return kExitSuccess;
}

void run_export_sources_command(const GradeOptions& options) {
  const Course course = course::read_course_file(options.course_file);
  validate_grade_paths(options);
  const course::OpenedExport class_export(options.input_path, course);
  const std::size_t submission_count =
      write_similarity_export(course, class_export.students(), options.output_directory);
  std::cout << fmt::format("Submissions: {}, in {}\nBase code: {}\n", submission_count,
                           (options.output_directory / course::kExportedSubmissionsName).string(),
                           (options.output_directory / course::kExportedBaseCodeName).string());
}

int run_grade_shard_command(const GradeOptions& options) {
  process::defer_stop_signals();
  const Course course = course::read_seeded_course_file(options.course_file);
  const GradingEnvironment environment(course, options.device);
  const course::ResultStore store(course::GradesDirectory(options.output_directory).work_directory(), course);
  std::vector<Task> tasks = reports::Json::parse(course::read_file(options.input_path));
  std::erase_if(tasks, [&](const Task& task) { return store.is_done(task, environment.gpu.has_value()); });
  const char* const cpus_per_task = std::getenv("SLURM_CPUS_PER_TASK");
  judge_locally(tasks, store, environment.isolation, environment.gpu,
                cpus_per_task != nullptr ? static_cast<unsigned>(std::stoul(cpus_per_task)) : 1,
                make_progress_printer(tasks.size()));
  return kExitSuccess;
}

}  // namespace cli
