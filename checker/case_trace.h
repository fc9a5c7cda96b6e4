#pragma once

#include "checker/built_submission.h"

namespace checker {

// Runs one case of the emulated `submission` again, and records its launches in `outcome.trace`, where `outcome` is
// that of the submission. The case is that of the first race, or else of the first finding that has one, or else the
// selected or the counted case. The verdict does not change.
void trace_case(const bench::Problem& problem, const JudgeOptions& options, BuiltSubmission& submission,
                Outcome& outcome);

}  // namespace checker
