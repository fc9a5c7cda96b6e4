// The device functions that the CUDA driver provides: printf, assert, malloc and free.
#pragma once

#include <string_view>

#include "emulator/interpreter/instruction.h"

namespace emulator {

// Returns the handler of a call to the external function `name` with `argument_count` results and parameters, or null.
Handler find_builtin(std::string_view name, std::size_t argument_count);

// Writes what kernels have printed to standard output. As on a GPU, that happens when the host next synchronizes or
// launches a kernel, so the host's own output before that point comes first.
void flush_device_output();

}  // namespace emulator
