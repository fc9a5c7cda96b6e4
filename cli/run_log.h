#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include "bench/harness/job.h"
#include "reports/lower_bound.h"
#include "reports/report.h"
#include "reports/summary.h"
#include "support/output_file.h"

namespace cli {

// Collects a run's results in job order, prints them as tables, and periodically saves the report.
class RunLog {
 public:
  // If `recorded_gpu` is not null, the tables include its lower bounds. The report never does.
  RunLog(reports::Json context, support::OutputFile file, const reports::RecordedGpu* recorded_gpu);

  void add_rows(const reports::Json& rows);
  void add_skipped_job(const bench::Job& job);

  // Prints the table of the current case, if it has rows, and starts a new case.
  void print_case_table();

  // Prints the break-even sizes and the totals, and writes the report. If `complete` is false and no job has finished,
  // nothing is written.
  void finish_run(bool complete);

  [[nodiscard]] bool has_failures() const { return failed_count_ > 0; }

 private:
  reports::Report report_;
  support::OutputFile file_;
  const reports::RecordedGpu* recorded_gpu_;
  std::vector<reports::Summary> current_case_;
  std::string current_shape_;  // The extents of that case, if its problem has dimensions.
  std::vector<reports::Summary> finished_cases_;
  std::chrono::steady_clock::time_point next_save_time_;
  std::size_t verified_count_ = 0;
  std::size_t failed_count_ = 0;
};

}  // namespace cli
