#pragma once

#include <string>
#include <vector>

namespace cli {

// Runs `primlab nvcc`. It replaces this process with nvcc, unless `arguments` is --print-toolkit.
void run_nvcc_command(const std::vector<std::string>& arguments);

}  // namespace cli
