#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/compare_command.h"

namespace cli {

// Prints the history of the reports at `paths`, each of which is a file or a directory. If `problem_names` is
// not empty, shows only those problems, and throws UsageError if no report has one.
void print_history(const std::vector<std::filesystem::path>& paths, const std::vector<std::string>& problem_names,
                   const GateOptions& options);

}  // namespace cli
