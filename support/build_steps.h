// Runs compiler commands in parallel, and skips those whose inputs are unchanged.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace support {

// One command, which writes `output_path`. It may also write a dependency file in make's syntax to get_path(".d").
struct BuildStep {
  std::filesystem::path output_path;
  std::vector<std::string> command;
  std::vector<std::string> input_paths;  // In addition to those in the dependency file.

  // Returns the path of a file beside the output. That of ".log" has the command's output, once it has succeeded.
  [[nodiscard]] std::filesystem::path get_path(const char* extension) const { return output_path.string() + extension; }
};

struct BuildFailure {
  const BuildStep* step;
  std::string output;
};

// Returns the values of the environment variables that change what g++ or nvcc does.
std::vector<std::string> read_compiler_variables();

// Returns those of `steps` whose output is missing, or whose command, inputs or compiler variables have changed.
std::vector<BuildStep> select_stale_steps(std::vector<BuildStep> steps);

// Runs `steps`, one on each core, and appends their output to `compiler_output`. Stops at the first failure and returns
// it. Throws EnvironmentError if the failure is the machine's, such as a full disk or a killed process.
std::optional<BuildFailure> run_build_steps(std::span<const BuildStep> steps, std::string& compiler_output);

}  // namespace support
