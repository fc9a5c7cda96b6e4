#include "course/course.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "bench/harness/names.h"
#include "checker/exercise.h"
#include "course/course_file.h"
#include "course/files.h"
#include "support/resources.h"
#include "support/text_decoding.h"

namespace course {

namespace fs = std::filesystem;

const bench::Problem& Exercise::problem() const {
  return *std::ranges::find(bench::get_registered_problems(), problem_name, &bench::Problem::full_name);
}

std::string Exercise::load_starter() const {
  if (fs::exists(directory / "starter.cu")) return checker::Submission(directory / "starter.cu").text();
  std::string text =
      fmt::format("// {}: {}\n", name, boost::replace_all_copy(std::string(problem().summary), "\n", "\n// "));
  for (const std::string& line : checker::describe_dimensions(problem())) text += fmt::format("// {}\n", line);
  text += "#include <cstddef>\n";
  for (const std::string_view header : problem().headers) text += fmt::format("#include \"{}\"\n", header);
  return fmt::format("{}\n{} {{\n  // TODO\n}}\n", text, checker::format_exercise_signature(problem()));
}

std::string Exercise::load_statement() const {
  return fs::exists(directory / "statement.md") ? support::decode_text(read_file(directory / "statement.md")) : "";
}

std::vector<std::string> Exercise::load_hints() const {
  std::vector<std::string> sections;
  if (!fs::exists(directory / "hints.md")) return sections;
  std::istringstream text(checker::Submission(directory / "hints.md").text());
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("## ")) {
      sections.push_back(line.substr(3) + '\n');
    } else if (!sections.empty()) {
      sections.back() += line + '\n';
    }
  }
  for (std::string& section : sections) section.erase(section.find_last_not_of('\n') + 1);
  return sections;
}

double Exercise::get_max_points() const {
  double total_points = points;
  for (const Goal& goal : goals) total_points += goal.points;
  return total_points;
}

bool Exercise::needs_gpu() const { return std::ranges::any_of(goals, &Goal::is_speed_goal); }

const Exercise& Course::find_exercise(const std::string& requested_name) const {
  std::vector<std::string> names;
  for (const Exercise& exercise : exercises) {
    for (const std::string& spelling : {exercise.short_name(), exercise.file_name()}) {
      if (strcasecmp(requested_name.c_str(), spelling.c_str()) == 0) return exercise;
    }
    names.push_back(exercise.name);
  }
  return *std::ranges::find(exercises, bench::match_names("exercise", requested_name, names).front(), &Exercise::name);
}

double Course::get_max_points() const {
  double total_points = 0;
  for (const Exercise& exercise : exercises) total_points += exercise.get_max_points();
  return total_points;
}

checker::JudgeOptions Course::make_judge_options(const Exercise& exercise) const {
  checker::JudgeOptions options{.time_limit_seconds = time_limit_seconds, .rules = exercise.rules};
  if (!seed.empty()) options.seed = std::stoull(compute_sha256(seed + '\n' + exercise.name).substr(0, 16), nullptr, 16);
  return options;
}

Course load_built_in_course() {
  constexpr std::string_view kExerciseDirectoryPrefix = "exercise";
  Course course{.title = "primlab"};
  for (const bench::Problem& problem : bench::get_registered_problems()) {
    const fs::path problem_directory = support::get_resource_root() / "labs" / problem.full_name();
    std::set<fs::path> directories{problem_directory / kExerciseDirectoryPrefix};
    std::error_code ignored_error;
    std::ranges::copy(fs::directory_iterator(problem_directory, ignored_error),
                      std::inserter(directories, directories.end()));
    for (const fs::path& directory : directories) {
      if (!directory.filename().string().starts_with(kExerciseDirectoryPrefix)) continue;
      const std::string suffix = directory.filename().string().substr(kExerciseDirectoryPrefix.size());
      // The starter of an additional exercise is a complete program, which must not earn partial credit unmodified.
      Exercise exercise{.name = problem.full_name() + suffix,
                        .problem_name = problem.full_name(),
                        .directory = directory,
                        .partial_credit = suffix.empty()};
      if (fs::exists(directory / "goals.toml")) exercise.goals = read_goals_file(directory / "goals.toml");
      exercise.rules.allow_any_type = exercise.goals.empty();
      course.exercises.push_back(std::move(exercise));
    }
  }
  return course;
}

}  // namespace course
