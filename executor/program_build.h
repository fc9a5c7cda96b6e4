// Builds a program for the emulator in the cache, and skips each step whose inputs are unchanged.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "checker/finding.h"
#include "executor/program_sources.h"

namespace executor {

struct BuiltProgram {
  bool can_run = false;
  std::vector<checker::Finding> findings;  // The first error, or the warnings that indicate a fault.
  std::string compiler_output;             // Of the steps that ran.
};

// Compiles `sources` in parallel, links them, and copies the executable to `output_path` if it can run. A program
// that has never linked leaves nothing in the cache. Throws UsageError if nvcc rejects an option, and EnvironmentError
// if the failure is the machine's.
BuiltProgram build_program(const ProgramSources& sources, const std::filesystem::path& output_path);

}  // namespace executor
