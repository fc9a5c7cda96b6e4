#pragma once

#include <filesystem>

namespace cli {

// Writes a working problem to `directory`, and prints how to run it. Throws UsageError unless `directory` is new, or
// has only hidden files such as .git.
void write_new_problem(const std::filesystem::path& directory);

}  // namespace cli
