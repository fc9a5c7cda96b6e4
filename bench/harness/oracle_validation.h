// Finds the mistakes in a problem's code, by running it on small cases.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/problem.h"

namespace bench {

// Returns `problem.create_case(spec)`. Throws UsageError if the problem's make_case function crashes.
Case create_guarded_case(const Problem& problem, const CaseSpec& spec);

// Runs the oracle of `problem` on small sizes, edge shapes and the example. Throws UsageError for the first mistake,
// and returns warnings.
std::vector<std::string> validate_oracle(const Problem& problem);

}  // namespace bench
