#pragma once

#include <span>

#include "bench/harness/measure.h"
#include "cli/run_log.h"

namespace cli {

// Builds the variants of `jobs`, runs them with `runner` in a worker process, and records them in `log`. Building and
// running alternate, so that the first tables do not wait for the last problem, and no compiler runs during a
// measurement. Returns 0, or the interrupting signal. If a build fails, finishes `log` and throws UsageError.
int build_and_run_jobs(std::span<const bench::Job> jobs, bench::BenchmarkRunner& runner, RunLog& log);

}  // namespace cli
