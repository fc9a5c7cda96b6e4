// Converts the diagnostics of nvcc and its host compiler to findings.
#pragma once

#include <vector>

#include "checker/finding.h"
#include "checker/nvcc.h"

namespace checker {

struct BuildDiagnosis {
  std::vector<Finding> findings;
  bool can_run = false;  // nvcc succeeded, and the device code is complete.
};

// Returns a finding for the first error in `result`. If there is none, returns one for each warning that means broken
// code, such as a call of a host function in device code. A finding's location is that of the diagnostic if
// `accepts_file` accepts it, and otherwise the innermost accepted one that includes or instantiates it.
BuildDiagnosis diagnose_build(const NvccResult& result, const FileFilter& accepts_file);

}  // namespace checker
