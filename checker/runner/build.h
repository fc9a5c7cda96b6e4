// Compiles a submission, and classifies a failure as a compile error, a rule violation or a missing library.
#pragma once

#include "checker/diagnostics.h"
#include "checker/protocol.h"

namespace checker {

// A module for a GPU has its own copy of the CUDA runtime, and exports `cudaError_t ()` under this name. The function
// returns and clears the first error of that runtime, even if the submission has called cudaGetLastError.
inline constexpr const char* kTakeErrorSymbol = "primlab_take_error";

// Builds kModuleName from kSourceName in the working directory, for the device that `config` selects. The `cause` of an
// error in the declaration of `solve` is empty, and the judge fills it with the required signature.
BuildDiagnosis build_submission(const RunnerConfig& config);

}  // namespace checker
