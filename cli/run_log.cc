#include "cli/run_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <system_error>
#include <utility>

#include "reports/break_even.h"
#include "reports/table.h"

namespace cli {

using Clock = std::chrono::steady_clock;

RunLog::RunLog(reports::Json context, support::OutputFile file, const reports::RecordedGpu* recorded_gpu)
    : report_{std::move(context)}, file_(std::move(file)), recorded_gpu_(recorded_gpu) {
  report_.context["complete"] = false;
}

void RunLog::add_rows(const reports::Json& rows) {
  current_case_.push_back(reports::summarize_rows(rows).front());
  ++(current_case_.back().verified() ? verified_count_ : failed_count_);
  current_shape_ = rows[0].value("shape", "");
  reports::Json& section = rows[0]["runs_on"] == "emulator" ? report_.emulated : report_.benchmarks;
  section.insert(section.end(), rows.begin(), rows.end());

  // Saves a checkpoint, so that the results survive SIGKILL. Checkpoints are at least 2 s apart, and take at most 2% of
  // the elapsed time.
  const Clock::time_point start = Clock::now();
  if (file_.is_stream() || start < next_save_time_) return;
  try {
    file_.write(report_.to_text());
  } catch (const std::system_error& error) {
    std::cerr << "primlab: " << error.what() << "; the write will be retried\n";
  }
  next_save_time_ = start + std::max<Clock::duration>(std::chrono::seconds(2), 50 * (Clock::now() - start));
}

void RunLog::add_skipped_job(const bench::Job& job) {
  current_case_.push_back({.key = job.key(), .skipped = job.skip_reason});
  reports::Json row;
  job.add_identifying_fields(row);
  row["reason"] = job.skip_reason;
  report_.skipped.push_back(std::move(row));
}

void RunLog::print_case_table() {
  if (!current_case_.empty()) std::cout << '\n' << reports::format_table(current_case_, recorded_gpu_) << std::flush;
  if (!current_shape_.empty()) std::cout << "  Shape: " << std::exchange(current_shape_, "") << '\n' << std::flush;
  finished_cases_.append_range(current_case_);
  current_case_.clear();
}

void RunLog::finish_run(bool complete) {
  print_case_table();
  const std::string break_even_table = reports::format_break_even_table(finished_cases_, recorded_gpu_);
  if (!break_even_table.empty()) std::cout << '\n' << break_even_table;
  std::cout << fmt::format("\n{}{} verified, {} failed, {} skipped\n", complete ? "" : "Interrupted: ", verified_count_,
                           failed_count_, report_.skipped.size())
            << std::flush;
  if (!complete && verified_count_ + failed_count_ == 0) return;
  report_.context["complete"] = complete;
  file_.write(report_.to_text());
  std::cout << "Report: " << file_.path().string() << '\n';
}

}  // namespace cli
