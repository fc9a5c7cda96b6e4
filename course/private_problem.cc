#include "course/private_problem.h"

#include "builder/problem_directory.h"
#include "course/course_file.h"

namespace course {

namespace fs = std::filesystem;

Exercise load_private_problem(const fs::path& directory) {
  const builder::ProblemDirectory& loaded = builder::load_problem_directory(directory);
  return {.name = loaded.problem_name,
          .problem_name = loaded.problem_name,
          .directory = directory,
          .module_path = loaded.module_path};
}

Course load_directory_course(const fs::path& directory) {
  Exercise exercise = load_private_problem(directory);
  if (fs::exists(directory / "goals.toml")) exercise.goals = read_goals_file(directory / "goals.toml");
  exercise.rules.allow_any_type = exercise.goals.empty();
  return {.title = "primlab", .exercises = {exercise}};
}

}  // namespace course
