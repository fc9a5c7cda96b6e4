#include "cli/directory_revisions.h"

#include <fmt/format.h>

#include <algorithm>

#include "builder/problem_directory.h"
#include "builder/repository.h"
#include "cli/problem_arguments.h"
#include "support/errors.h"
#include "support/resources.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCachedRevisionTrees = 20;

fs::path find_common_repository(const std::vector<std::string>& directories) {
  fs::path root = builder::find_repository_root(directories.front());
  for (const std::string& directory : directories) {
    if (builder::find_repository_root(directory) == root) continue;
    throw support::UsageError(
        fmt::format("{:?} and {:?} are in different git repositories", directories.front(), directory));
  }
  return root;
}

// Returns whether `name` is ".", or is written as the path of a problem directory or of one of its ancestors.
bool is_working_tree(const std::string& name, const fs::path& directory) {
  if (name == ".") return true;
  if (!is_explicit_path(name) || !fs::is_directory(name)) return false;
  return *fs::relative(directory, name).begin() != "..";
}

// Checks out `commit`, which the user called `name`, into `cache_directory`. Returns the paths there of those of
// `directories` that it has.
std::vector<std::string> check_out_directories(const fs::path& root, const std::string& name, const std::string& commit,
                                               const std::vector<std::string>& directories,
                                               const fs::path& cache_directory) {
  // The tree has the root's name, because the root may be a problem directory, whose name is the problem's.
  const fs::path tree = cache_directory / root.filename();
  builder::check_out_commit(root, commit, tree);
  std::vector<std::string> paths;
  for (const std::string& directory : directories) {
    const fs::path path = tree / fs::relative(directory, root);
    if (fs::exists(path / builder::kDeclarationFileName)) paths.push_back(path);
  }
  if (!paths.empty()) return paths;
  const fs::path missing_path = fs::relative(directories.front(), root) / builder::kDeclarationFileName;
  throw support::UsageError(fmt::format("the revision {:?} of {:?} has no file {:?}", name, root.string(),
                                        missing_path.lexically_normal().string()));
}

}  // namespace

std::vector<BenchmarkBinary> resolve_directory_sides(const std::vector<std::string>& names,
                                                     const std::vector<std::string>& directories,
                                                     std::list<support::CacheEntry>& revision_trees) {
  for (const std::string& directory : directories) {
    if (!is_directory_argument(directory)) {
      throw support::UsageError(fmt::format(
          "{:?} is not a problem directory; ab takes either built-in problems or problem directories", directory));
    }
    builder::require_problem_directory(directory);
  }
  std::vector<BenchmarkBinary> binaries;
  for (const std::string& name : names) {
    fs::path program = support::get_program_path();
    std::vector<std::string> paths = directories;
    if (const std::optional<std::string> commit = builder::resolve_commit(directories.front(), name)) {
      const fs::path root = find_common_repository(directories);
      // Each side reuses one tree, so that only the files that differ from its previous revision are compiled.
      const support::CacheEntry& entry = revision_trees.emplace_back(
          "problem-revisions", fmt::format("{}\n{}", root.string(), binaries.size()), kMaxCachedRevisionTrees);
      paths = check_out_directories(root, name, *commit, directories, entry.path());
    } else if (!is_working_tree(name, directories.front())) {
      const std::optional<fs::path> bundle_program = find_executable(name);
      if (!bundle_program) {
        throw support::UsageError(
            fmt::format("{:?} is not a git revision of {:?} (a shallow clone has only the newest), a bundle, or . for "
                        "the working tree",
                        name, builder::find_repository_root(directories.front()).string()));
      }
      program = *bundle_program;
    }
    binaries.emplace_back(program).use_directories(paths);
  }
  return binaries;
}

}  // namespace cli
