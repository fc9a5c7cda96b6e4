#include "builder/repository.h"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "support/errors.h"
#include "support/process.h"

namespace builder {
namespace {

namespace fs = std::filesystem;

// Runs git in `directory`, and returns its result without the final newline.
process::Result run_git(const fs::path& directory, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{
      "git", "-C", directory, "--no-optional-locks", "--literal-pathspecs", "-c", "core.hooksPath=/dev/null"};
  command.append_range(arguments);
  process::Result result = process::run(
      [&] {
        // git sets these variables for a hook, and they would direct every command to the hook's repository.
        for (const char* name :
             {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}) {
          unsetenv(name);
        }
        process::exec_command(command);
      },
      process::kNoLimits);
  if (result.output.ends_with('\n')) result.output.pop_back();
  return result;
}

std::string require_git_output(const fs::path& directory, const std::vector<std::string>& arguments) {
  process::Result result = run_git(directory, arguments);
  if (result.succeeded()) return std::move(result.output);
  throw support::EnvironmentError(
      fmt::format("git {} failed in {:?}: {}", arguments.front(), directory.string(), result.output));
}

// Returns the last line of `result`, which follows any warning.
std::string get_last_line(const process::Result& result) { return result.output.substr(result.output.rfind('\n') + 1); }

void check_out_submodules(const fs::path& root, const fs::path& destination) {
  constexpr std::string_view kSubmodulePrefix = "160000 commit ";  // A hash, a tab and a path follow.
  std::istringstream entries(require_git_output(destination, {"ls-tree", "-r", "-z", "HEAD"}));
  for (std::string entry; std::getline(entries, entry, '\0');) {
    if (!entry.starts_with(kSubmodulePrefix)) continue;
    const std::size_t tab_index = entry.find('\t');
    const std::string commit = entry.substr(kSubmodulePrefix.size(), tab_index - kSubmodulePrefix.size());
    const fs::path path = entry.substr(tab_index + 1);
    if (fs::exists(root / path / ".git") && resolve_commit(root / path, commit)) {
      check_out_commit(root / path, commit, destination / path);
    } else {
      fs::remove_all(destination / path);  // It may have the files of another commit.
    }
  }
}

}  // namespace

fs::path find_repository_root(const fs::path& directory) {
  const process::Result result = run_git(directory, {"rev-parse", "--show-toplevel"});
  if (result.succeeded()) return get_last_line(result);
  throw support::UsageError(fmt::format("{:?} is not in a git repository: {}", directory.string(), result.output));
}

std::optional<std::string> resolve_commit(const fs::path& directory, const std::string& revision) {
  const process::Result result =
      run_git(directory, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  return result.succeeded() ? std::optional(get_last_line(result)) : std::nullopt;
}

bool has_uncommitted_changes(const fs::path& directory, const std::vector<fs::path>& source_paths) {
  std::vector<std::string> list_arguments{"ls-files", "--error-unmatch", "--"};
  list_arguments.append_range(source_paths);
  return !run_git(directory, {"diff", "--no-relative", "--quiet", "HEAD", "--"}).succeeded() ||
         !run_git(directory, list_arguments).succeeded();
}

void check_out_commit(const fs::path& root, const std::string& commit, const fs::path& destination) {
  constexpr std::size_t kSha256Length = 64;
  fs::create_directories(destination);
  require_git_output(destination, {"init", "--quiet",
                                   commit.size() == kSha256Length ? "--object-format=sha256" : "--object-format=sha1"});
  // A killed git leaves its lock files. The caller has exclusive access to `destination`.
  for (const char* name : {"index.lock", "shallow.lock"}) fs::remove(destination / ".git" / name);
  require_git_output(destination, {"fetch", "--quiet", "--depth=1", "--no-recurse-submodules", root, commit});
  require_git_output(destination, {"checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit});
  check_out_submodules(root, destination);
}

}  // namespace builder
