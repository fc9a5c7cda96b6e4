// Runs a program that is linked with the emulator, and collects its results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "checker/finding.h"
#include "emulator/core/counts.h"
#include "executor/run_protocol.h"
#include "reports/report.h"

namespace executor {

struct RunOptions {
  CheckLevel check_level = CheckLevel::kLimited;
  std::optional<unsigned> time_limit_seconds;  // Wall-clock time.
  std::string traced_thread;                   // In kThreadIndexSyntax, or empty.
  std::string traced_kernel;
  bool counts_traffic = false;
  bool traces_launches = false;
  std::vector<std::string> arguments;
};

struct ProgramOutcome {
  std::vector<checker::Finding> findings;
  std::vector<std::string> notes;
  reports::Json checked = reports::Json::object();  // The totals of launches and blocks, and of those fully checked.
  std::optional<emulator::Counts> counts;
  std::vector<std::string> launch_traces;  // As view::start_tracing produces them.
  int exit_status = 0;                     // The status with which `exec` exits.
};

// Runs `executable` with this process's standard streams, and with `name` as its argv[0]. The program prints its own
// findings. Throws UsageError if `executable` is not linked with the emulator, and EnvironmentError if it is killed.
ProgramOutcome run_program(const std::filesystem::path& executable, const std::string& name, const RunOptions& options);

}  // namespace executor
