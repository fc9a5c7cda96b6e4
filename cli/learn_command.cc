#include "cli/learn_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/problem_arguments.h"
#include "course/private_problem.h"
#include "course/student_workspace.h"
#include "support/errors.h"

namespace cli {

void run_start_command(const std::filesystem::path& root) {
  const course::StudentWorkspace workspace(root);
  const course::Course course = workspace.load_course();
  const std::size_t written_count = workspace.write_starters(course);
  std::cout << fmt::format("Wrote {} starters into {}", written_count, root.string());
  if (written_count < course.exercises.size()) {
    std::cout << fmt::format(", and kept {} existing files", course.exercises.size() - written_count);
  }
  std::cout << ".\nIn that directory, run: primlab check --watch\n";
  workspace.write_editor_settings();
}

void run_hint_command(const std::string& exercise_name) {
  const std::optional<course::StudentWorkspace> current_workspace = course::StudentWorkspace::find_current();
  if (!current_workspace && exercise_name.empty()) {
    throw support::UsageError(
        fmt::format("hint needs a LAB/PROBLEM argument, because {}", course::kNoWorkspaceMessage));
  }
  const course::StudentWorkspace workspace =
      current_workspace ? *current_workspace : course::StudentWorkspace::open_fallback_workspace();
  const bool is_directory = is_directory_argument(exercise_name);
  const course::Course course = is_directory ? course::load_directory_course(exercise_name) : workspace.load_course();
  const course::Exercise* const exercise =
      exercise_name.empty() ? workspace.find_next_exercise(course)
                            : &course.find_exercise(is_directory ? course.exercises.front().name : exercise_name);
  if (exercise == nullptr) return void(std::cout << "Every exercise passes. Name one to see its hints.\n");

  const std::vector<std::string> hints = exercise->load_hints();
  if (hints.empty()) return void(std::cout << exercise->name << " has no hints.\n");
  // After the last hint has been shown, each further request prints all of them.
  const std::size_t request_count = workspace.increment_hint_count(*exercise);
  for (std::size_t index = request_count > hints.size() ? 0 : request_count - 1;
       index < std::min(request_count, hints.size()); ++index) {
    std::cout << fmt::format("{}, hint {} of {}: {}\n\n", exercise->name, index + 1, hints.size(), hints[index]);
  }
  std::cout << (request_count < hints.size() ? "Run the command again for the next hint.\n"
                                             : "There are no more hints.\n");
}

}  // namespace cli
