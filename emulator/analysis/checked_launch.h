// Runs a launch with the analyses that the settings select.
#pragma once

#include <vector>

#include "emulator/analysis/footprint.h"
#include "emulator/interpreter/launch.h"

namespace emulator {

struct LaunchResult {
  LaunchStatus status = LaunchStatus::kCompleted;
  std::vector<Footprint> footprints;  // Those of the accesses that were fully checked.
};

// Executes `kernel` to completion. The caller has validated `config` against the device's limits. It reports findings,
// and updates the statistics and the active counts.
LaunchResult run_checked_launch(Kernel& kernel, const LaunchConfig& config);

}  // namespace emulator
