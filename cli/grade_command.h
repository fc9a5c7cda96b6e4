#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/machine.h"

namespace cli {

struct GradeOptions {
  std::filesystem::path course_file;
  std::filesystem::path input_path;  // The class export, or for grade-shard the task list.
  std::filesystem::path output_directory = "grades";
  std::optional<std::filesystem::path> roster_file;
  std::optional<unsigned> job_count;
  DeviceChoice device = DeviceChoice::kAuto;
  bool use_slurm = false;
  std::vector<std::string> sbatch_options;
};

// Grades the export at `options.input_path`, writes the gradebook, and returns the exit status.
int run_grade_command(const GradeOptions& options);

// Writes the answers in the export at `options.input_path` in the layout that similarity detectors read.
void run_export_sources_command(const GradeOptions& options);

// Judges the tasks listed in `options.input_path` as one element of a Slurm job array, and returns the exit status.
int run_grade_shard_command(const GradeOptions& options);

}  // namespace cli
