#include "course/handout.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "builder/problem_directory.h"
#include "checker/exercise.h"
#include "course/archive.h"
#include "course/files.h"
#include "course/problem_review.h"
#include "course/result.h"
#include "course/student_workspace.h"
#include "support/errors.h"
#include "support/resources.h"

namespace course {
namespace {

namespace fs = std::filesystem;

fs::path get_handout_program_path() { return support::get_program_directory() / "primlab-handout"; }

fs::path get_template_directory() { return support::get_resource_root() / "course/handout"; }

// Copies only fixed names and the files that the problem lists, so that a solution in the same directory is never
// distributed.
void copy_exercise(const Exercise& exercise, const fs::path& destination) {
  for (const char* name : {"starter.cu", "statement.md", "hints.md", "goals.toml"}) {
    if (fs::exists(exercise.directory / name)) copy_tree(exercise.directory / name, destination / name);
  }
  for (const std::string_view name : exercise.problem().list_distributed_files()) {
    copy_tree(exercise.directory / name, destination / name);
  }
  if (!exercise.module_path.empty()) copy_tree(exercise.module_path, destination / builder::kProblemModuleName);
}

// Writes the program, the resources that it needs to judge `course`, and the toolchain installer to
// `runtime_directory`.
void write_runtime_files(const Course& course, const std::string& course_text, const fs::path& runtime_directory) {
  write_file(runtime_directory / kCourseFileName, course_text);
  copy_tree(get_handout_program_path(), runtime_directory / "program/primlab");
  for (const char* name : {"lib", "LICENSE"}) {
    copy_tree(support::get_program_directory() / name, runtime_directory / "program" / name);
  }
  copy_tree(support::get_program_directory() / "compilers.yml", runtime_directory / "compilers.yml");
  copy_tree(support::get_resource_root() / "tools/launcher/toolchain.sh", runtime_directory / "toolchain.sh");

  const fs::path resource_directory = runtime_directory / "program/primlab.runfiles/primlab";
  for (const char* name : {"checker/runner/runner", "bench/harness/variant.h", "view"}) {
    copy_tree(support::get_resource_root() / name, resource_directory / name);
  }
  bool is_lib_allowed = false;
  for (const Exercise& exercise : course.exercises) {
    is_lib_allowed = is_lib_allowed || exercise.rules.lib;
    copy_exercise(exercise, exercise.module_path.empty() ? resource_directory / exercise.directory.lexically_relative(
                                                                                    support::get_resource_root())
                                                         : runtime_directory / "private" / exercise.short_name());
  }
  if (is_lib_allowed) copy_tree(support::get_resource_root() / "lib", resource_directory / "lib");
}

void copy_script(const std::string& name, const fs::path& output_directory) {
  copy_tree(get_template_directory() / name, output_directory / name);
  fs::permissions(output_directory / name, fs::perms{0755});
}

std::string format_student_readme(const Course& course) {
  const std::string title = std::regex_replace(course.title, std::regex(R"([\\`*_\[\]<>&#~$])"), R"(\$&)");
  std::string text = fmt::format("# {}\n\n{}", title, read_file(get_template_directory() / "README.md"));
  if (course.deadline) text += '\n' + course.deadline->to_text() + '\n';
  for (const Exercise& exercise : course.exercises) {
    text += fmt::format("\n## {}\n\n", exercise.file_name());
    if (const std::string statement = exercise.load_statement(); !statement.empty())
      text += boost::trim_copy(statement) + "\n\n";
    text += fmt::format("`{}`\n\n", checker::format_exercise_signature(exercise.problem()));
    const std::vector<std::string> lines = checker::describe_dimensions(exercise.problem());
    if (!lines.empty()) text += fmt::format("- {}\n\n", fmt::join(lines, "\n- "));
    text += fmt::format("Thrust is {}allowed. `lib` is {}allowed.\n\n| Points | For |\n|--:|---|\n",
                        exercise.rules.thrust ? "" : "not ", exercise.rules.lib ? "" : "not ");
    for (const RubricItem& item : compute_score(exercise, {}).items) {
      text += fmt::format("| {} | {} |\n", format_points(item.points), item.description);
    }
  }
  return text;
}

}  // namespace

void write_handout(const Course& course, const fs::path& output_directory) {
  require_empty_directory(output_directory);
  if (!fs::exists(get_handout_program_path())) {
    throw support::UsageError("handout needs the primlab-handout program of a bundle; run ./primlab handout");
  }
  require_distributed_headers(course);
  require_passing_solutions(course);

  const fs::path student_directory = output_directory / "student";
  write_runtime_files(course, course.toml_without_seed, student_directory / kStateDirectoryName);
  StudentWorkspace(student_directory).write_starters(course);
  copy_script("primlab", student_directory);
  write_file(student_directory / "README.md", format_student_readme(course));

  const support::TemporaryDirectory autograder_directory;
  write_runtime_files(course, course.toml_with_seed, autograder_directory.path());
  for (const char* name : {"setup.sh", "run_autograder"}) copy_script(name, autograder_directory.path());
  write_zip(autograder_directory.path(), output_directory / "autograder.zip");
  // The archive contains the seed, so only its owner may read it.
  fs::permissions(output_directory / "autograder.zip", fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace course
