#pragma once

#include <string>
#include <vector>

namespace cli {

// Prints the problems in `directories`, or the built-in ones if that is empty, with their types, inputs, exercise
// signatures and variants. Prints JSON if `as_json` is true.
void print_problem_list(const std::vector<std::string>& directories, bool as_json);

}  // namespace cli
