// Runs nvcc under resource limits.
#pragma once

#include <string>
#include <vector>

#include "checker/compilers.h"

namespace checker {

struct NvccResult {
  bool succeeded = false;
  std::string output;  // The diagnostics of every pass. A warning may appear once for each pass.
};

// Returns the options with which nvcc generates the device code that the emulator needs: PTX with line information,
// and the cubin that has each kernel's register count and shared memory layout.
std::vector<std::string> list_emulator_device_flags();

// Runs `compilers.nvcc` on `arguments` in the current directory, with the host compiler and the CCCL of `compilers`.
// If `is_concurrent` is set, the host pass and the device pass of the first CUDA source run at the same time, and
// `arguments` must not request a dependency file or --keep. Exceeding 120 s of CPU time or 3 GiB fails like a compile
// error. Throws EnvironmentError if the failure is the machine's, such as a full disk or a killed process.
NvccResult run_nvcc(const Compilers& compilers, std::vector<std::string> arguments, bool is_concurrent);

// Returns `text` as one word of a POSIX shell, for a script that runs nvcc.
std::string quote_for_shell(const std::string& text);

}  // namespace checker
