// Runs a launch, on one host thread or on several.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/interpreter/execution_state.h"

namespace emulator {

struct LaunchObservers {
  std::vector<Observer*> checks;  // They observe the first `max_checked_instructions` instructions.
  std::vector<Observer*> others;  // They observe the whole launch.
  std::uint64_t max_checked_instructions = 0;
};

// Executes `kernel` to completion or to its first fatal fault, within the limits of get_settings(), and updates
// get_statistics().
LaunchStatus execute_grid(Kernel& kernel, const LaunchConfig& config, const LaunchObservers& observers);

}  // namespace emulator
