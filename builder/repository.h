// Reads the git repository that contains a problem directory. No function modifies that repository.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace builder {

// Returns the root of the working tree that contains `directory`. Throws UsageError, with git's message, if there is
// none.
std::filesystem::path find_repository_root(const std::filesystem::path& directory);

// Returns the hash of the commit that `revision` names in the repository of `directory`, or nullopt if there is none.
std::optional<std::string> resolve_commit(const std::filesystem::path& directory, const std::string& revision);

// Returns whether the repository of `directory` has a tracked file that differs from HEAD, or does not track one of
// `source_paths`.
bool has_uncommitted_changes(const std::filesystem::path& directory,
                             const std::vector<std::filesystem::path>& source_paths);

// Makes `destination` a working tree of `commit` of the repository at `root`, with the submodules that `root` has. It
// rewrites only the files that differ from an earlier call's. Throws EnvironmentError if git fails.
void check_out_commit(const std::filesystem::path& root, const std::string& commit,
                      const std::filesystem::path& destination);

}  // namespace builder
