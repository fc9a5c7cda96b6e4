// Finds the mistakes in a problem's declaration before any solution is judged against it.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/problem.h"

namespace bench {

// Infers `problem.default_dtype` if it is empty, checks the declaration, and runs the oracle on small cases and on the
// example. Throws UsageError for the first mistake. Returns warnings about what is valid but is probably unintended.
// Starts no thread, so the process may fork afterwards.
std::vector<std::string> complete_problem(Problem& problem);

}  // namespace bench
