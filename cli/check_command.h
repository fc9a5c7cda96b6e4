#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/machine.h"

namespace cli {

struct CheckOptions {
  std::string exercise;  // If empty, every exercise of the course directory is checked.
  std::string file;      // If empty, the exercise's file in the course directory is checked.
  std::string course_file;
  std::filesystem::path problem_directory;  // Set by run_check_command if `exercise` is a problem directory.
  std::optional<std::uint32_t> seed;
  std::optional<unsigned> time_limit_seconds;
  std::optional<std::size_t> size;
  std::string input;
  std::string shape;
  std::string view_path;  // If empty, no page is written.
  std::vector<std::filesystem::path> include_directories;
  std::vector<std::string> macros;
  DeviceChoice device = DeviceChoice::kAuto;
  bool guarded = true;
  bool as_json = false;
  bool watch = false;

  [[nodiscard]] bool is_single_case() const { return size || !shape.empty(); }
};

// Runs `primlab check` with `options`, prints the results, and returns the exit status.
int run_check_command(CheckOptions options);

}  // namespace cli
