#include "cli/problem_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "builder/problem_directory.h"
#include "builder/repository.h"
#include "cli/run_command.h"
#include "support/errors.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

// Returns whether `name` is that of a built-in lab or problem, with or without the problem's lab.
bool is_built_in_name(std::string name) {
  if (name.ends_with('/')) name.pop_back();
  return std::ranges::any_of(bench::get_registered_problems(), [&](const bench::Problem& problem) {
    return problem.directory.empty() && (name == problem.lab || name == problem.name || name == problem.full_name());
  });
}

}  // namespace

bool is_explicit_path(const fs::path& path) {
  return !path.empty() && (path.is_absolute() || *path.begin() == "." || *path.begin() == "..");
}

bool is_directory_argument(const std::string& argument) {
  std::error_code error;
  return is_explicit_path(argument) || (!argument.empty() && !is_built_in_name(argument) &&
                                        fs::exists(fs::path(argument) / builder::kDeclarationFileName, error));
}

void load_directory_targets(std::vector<std::string>& targets) {
  for (std::string& target : targets) {
    if (!is_directory_argument(target)) continue;
    const fs::path path = target;
    const builder::ProblemDirectory& directory = builder::load_problem_directory(path);
    if (directory.file_by_variant.empty()) {
      throw support::UsageError(fmt::format(
          "the problem directory {:?} has no variant; add a .cc or .cu file that ends with PRIMLAB_VARIANT(solve);",
          target));
    }
    target = directory.problem_name;
  }
}

void set_directory_commit(std::span<const bench::Job> jobs, reports::Json& context) {
  std::set<fs::path> directories;
  for (const bench::Job& job : jobs) directories.insert(job.problem->directory);
  const bool has_built_in_problem = directories.erase("") > 0;
  if (directories.empty()) return;
  std::set<std::optional<std::string>> commits;
  bool is_modified = false;
  for (const fs::path& directory : directories) {
    commits.insert(builder::resolve_commit(directory, "HEAD"));
    is_modified = is_modified || builder::has_uncommitted_changes(directory, builder::list_code_files(directory));
  }
  const std::optional<std::string> commit =
      has_built_in_problem || commits.size() > 1 ? std::nullopt : *commits.begin();
  const reports::Json primlab_commit = context["commit"];
  context.update({{"primlab_commit", primlab_commit},
                  {"commit", commit.value_or("unknown")},
                  {"commit_modified", commit && is_modified}});
}

std::string infer_exercise(const fs::path& path) {
  const fs::path directory = is_explicit_path(path) ? path.parent_path() : "." / path.parent_path();
  return fs::exists(directory / builder::kDeclarationFileName) && !is_built_in_name(path.stem()) ? directory
                                                                                                 : path.stem();
}

std::vector<fs::path> list_checked_files(const fs::path& path) {
  const builder::ProblemDirectory& directory = builder::load_problem_directory(path);
  const bench::Problem& problem =
      *std::ranges::find(bench::get_registered_problems(), directory.problem_name, &bench::Problem::full_name);
  std::set<fs::path> files;
  for (const bench::Variant& variant : problem.variants) {
    if (variant.processor != bench::Processor::kGpu || variant.placement != bench::Placement::kDevice) continue;
    files.insert(fs::proximate(directory.file_by_variant.at(variant.name)->path));
  }
  if (fs::exists(path / "solution.cu")) files.insert(fs::proximate(directory.path / "solution.cu"));
  return {files.begin(), files.end()};
}

ReportSelection select_reports(const std::vector<fs::path>& arguments) {
  ReportSelection selection;
  std::set<fs::path> default_paths{fs::current_path() / kReportDirectory};
  for (const fs::path& argument : arguments) {
    if (std::error_code error; fs::exists(argument / builder::kDeclarationFileName, error)) {
      const builder::ProblemDirectory& directory = builder::load_problem_directory(argument);
      selection.problem_names.push_back(directory.problem_name);
      default_paths.insert(directory.path / kReportDirectory);
    } else {
      selection.paths.push_back(argument);
    }
  }
  if (!selection.paths.empty()) return selection;
  for (const fs::path& path : default_paths) {
    if (fs::is_directory(path) && !fs::is_empty(path)) selection.paths.push_back(fs::proximate(path));
  }
  return selection;
}

}  // namespace cli
