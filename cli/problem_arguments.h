// Handles the command-line arguments that name a problem directory in place of LAB/PROBLEM.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "bench/harness/job.h"
#include "reports/report.h"

namespace cli {

// Returns whether `path` is absolute or starts with the component . or .., and so cannot be a name.
bool is_explicit_path(const std::filesystem::path& path);

// Returns whether `argument` names a problem directory: it is an explicit path, or a directory
// with a problem.cc and not a built-in name.
bool is_directory_argument(const std::string& argument);

// Loads each problem directory in `targets`, and replaces it with its LAB/PROBLEM. Throws UsageError if one is invalid
// or has no variant.
void load_directory_targets(std::vector<std::string>& targets);

// If `jobs` include a problem directory's, sets the commit in the report `context` to that of the directory's git
// repository, or to "unknown" unless one commit identifies all of `jobs`.
void set_directory_commit(std::span<const bench::Job> jobs, reports::Json& context);

// Returns the directory of the source file `path` if that is a problem directory, and otherwise the file's stem, which
// is the name of an exercise. A stem that is a built-in name takes precedence.
std::string infer_exercise(const std::filesystem::path& path);

// Returns the files of the problem directory `path` that `check` takes by default: those of the variants whose
// arguments are in device memory, and solution.cu.
std::vector<std::filesystem::path> list_checked_files(const std::filesystem::path& path);

// The arguments of `history`, with each problem directory resolved.
struct ReportSelection {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> problem_names;  // If empty, every case is selected.
};

// Splits `arguments` into reports and problem directories. If there are only problem directories, the reports are those
// in primlab-reports/ of the current directory and of each problem directory.
ReportSelection select_reports(const std::vector<std::filesystem::path>& arguments);

}  // namespace cli
