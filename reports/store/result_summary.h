#pragma once

#include "reports/store/run.h"
#include "reports/summary.h"

namespace reports {

// Returns the fields of `result` that speedups and lower bounds are computed from. `result` must have a key and a
// timing.
inline Summary summarize_result(const Result& result) {
  return {.key = result.key.value(),
          .runs_on = result.runs_on,
          .role = result.role,
          .warning = result.warning,
          .time = result.timing.value().microseconds,
          .time_with_transfers = result.time_with_transfers,
          .time_with_pinned_transfers = result.time_with_pinned_transfers,
          .workload = result.workload};
}

}  // namespace reports
