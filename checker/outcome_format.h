#pragma once

#include <string>

#include "checker/outcome.h"
#include "checker/submission.h"

namespace checker {

// Formats the `outcome` of checking `submission` against the exercise `exercise_name`, for a terminal.
std::string format_outcome(const std::string& exercise_name, const Submission& submission, const Outcome& outcome);

// Serializes the `outcome` of checking `submission` as the JSON object that `check --json` prints.
reports::Json make_outcome_json(const std::string& exercise_name, const Submission& submission, const Outcome& outcome);

}  // namespace checker
