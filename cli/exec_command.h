#pragma once

#include <string>
#include <vector>

#include "executor/program_run.h"

namespace cli {

struct ExecOptions {
  std::vector<std::string> build_arguments;  // nvcc's options and the files.
  std::string report_path;                   // If empty, no report is written.
  std::string view_path;                     // If empty, no page is written.
  executor::RunOptions run;
};

// Runs `primlab exec` with `options`, and returns the exit status.
int run_exec_command(ExecOptions options);

}  // namespace cli
