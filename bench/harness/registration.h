// Intercepts the registrations of a module that was compiled from a problem directory.
#pragma once

#include <functional>
#include <vector>

#include "bench/harness/problem.h"

namespace bench {

// The arguments of each call of register_problem and of register_solvers, in order.
struct Registrations {
  std::vector<Problem> problems;
  std::vector<std::vector<Solver>> solver_sets;
};

// Calls `load_module`, and returns what it registers without adding that to the registry.
Registrations capture_registrations(const std::function<void()>& load_module);

}  // namespace bench
