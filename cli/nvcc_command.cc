#include "cli/nvcc_command.h"

#include <iostream>

#include "executor/toolkit.h"
#include "support/errors.h"
#include "support/process.h"

namespace cli {

void run_nvcc_command(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw support::UsageError("nvcc needs arguments, as in: primlab nvcc hello.cu -o hello");
  const executor::Toolkit toolkit;
  if (arguments == std::vector<std::string>{"--print-toolkit"}) {
    std::cout << toolkit.directory().string() << '\n';
    return;
  }
  if (arguments.front() == "--help" || arguments.front() == "-h") {
    std::cout << "primlab nvcc takes nvcc's arguments, and the programs that it links run on the emulator.\n"
                 "primlab nvcc --print-toolkit prints a directory whose bin/nvcc does the same, for make and CMake.\n"
              << std::flush;
  }
  process::exec_command(toolkit.make_nvcc_command(arguments));
}

}  // namespace cli
