// Declares problems as their authors do, and verifies solve functions against them on the host.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "bench/harness/trial.h"
#include "bench/harness/validation.h"
#include "support/errors.h"

namespace bench::testing {

inline Problem declare_problem(MakeCase make, std::vector<Dimension> dimensions = {}) {
  return {.lab = "local", .name = "draft", .make_case = {make}, .dimensions = std::move(dimensions)};
}

// Returns the message of the first fault of `solver` on the case `spec` of `problem`, or "" if it is correct.
inline std::string find_fault(const Problem& problem, Solver solver, CaseSpec spec) {
  spec.dtype = problem.default_dtype;
  if (spec.input.empty()) spec.input = kDefaultInput;
  HostDevice host;
  const std::vector<Fault> faults = Trial(solver, host).run_and_verify(Dataset(problem.create_case(spec))).faults;
  return faults.empty() ? "" : faults.front().message;
}

// Returns the message with which complete_problem() rejects `problem`, or its first warning, or "".
inline std::string find_mistake(Problem problem) try {
  const std::vector<std::string> warnings = complete_problem(problem);
  return warnings.empty() ? "" : warnings.front();
} catch (const support::UsageError& error) {
  return error.what();
}

}  // namespace bench::testing
