#pragma once

#include <cstddef>
#include <string>

#include "bench/harness/problem.h"
#include "reports/report.h"
#include "reports/row_key.h"

namespace bench {

// One variant on one case, which is one row of the result table.
struct Job {
  const Problem* problem;
  const Variant* variant;
  CaseSpec spec;
  Processor processor;      // The variant's processor, or kEmulator if a GPU variant is emulated.
  std::string skip_reason;  // Empty if the job can run.
  Solve submitted_solver;   // Non-empty if the variant is a file passed to `primlab check`.
  std::string module_path;  // Non-empty if the variant is a file in a problem directory.

  // A shape that the command line gives is part of the key's `input`, so that two shapes of one size are never
  // compared.
  [[nodiscard]] reports::RowKey key() const {
    const std::string shape = spec.extents.empty() ? "" : format_shape(problem->dimensions, spec.extents) + ' ';
    return {.lab = std::string(problem->lab),
            .problem = std::string(problem->name),
            .variant = std::string(variant->name),
            .dtype = std::string(spec.dtype),
            .input = shape + std::string(spec.input),
            .size = spec.size};
  }

  // Adds the fields that identify this job to the report row `row`: those of key(), `role` and any `shape`.
  void add_identifying_fields(reports::Json& row) const {
    reports::add_row_key(row, key());
    row["role"] = reports::kVariantRoles.get_name(variant->role);
    if (!problem->dimensions.empty() && skip_reason.empty()) row["shape"] = problem->create_case(spec).shape;
  }
};

}  // namespace bench
