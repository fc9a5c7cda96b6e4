// Limits the CPU time of a submission's host code and the number of its emulated instructions, and reports the source
// location at which it terminates abnormally. The state is global, because signal handlers use it.
#pragma once

#include <cstdint>
#include <functional>

#include "checker/finding.h"
#include "emulator/core/sites.h"

namespace checker {

struct Usage {
  std::uint64_t instruction_count = 0;  // The emulated warp instructions, plus a fixed number for each launch.
  double host_seconds = 0;
};

// Installs the signal handlers, and starts to sample the calling thread. The process receives SIGXCPU when the host
// code in all calls of run_watched exceeds `time_limit_seconds`. `locate_site` returns a finding with the location of a
// site.
void start_watchdog(unsigned time_limit_seconds, std::function<Finding(emulator::Site)> locate_site);

// Invokes `submitted_code`, and returns its usage. Terminates the process if it exceeds `instruction_limit`.
Usage run_watched(const std::function<void()>& submitted_code, std::uint64_t instruction_limit);

// Terminates the process if the current call of run_watched has exceeded its instruction limit. Whatever happens after
// the emulator has aborted a launch at that limit is not the submission's fault.
void enforce_instruction_limit();

}  // namespace checker
