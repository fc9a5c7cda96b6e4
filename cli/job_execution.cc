#include "cli/job_execution.h"

#include <algorithm>
#include <thread>
#include <vector>

#include "bench/harness/supervisor.h"
#include "bench/harness/variant_modules.h"
#include "cli/progress.h"
#include "support/errors.h"
#include "support/stop_signals.h"

namespace cli {
namespace {

// Runs `jobs` with `runner` in a worker process and records them in `log`. Returns 0, or the interrupting signal.
int run_jobs(std::span<const bench::Job> jobs, bench::BenchmarkRunner& runner, RunLog& log, Progress& progress) {
  std::vector<const bench::Job*> tasks;
  for (const bench::Job& job : jobs) {
    if (job.skip_reason.empty()) tasks.push_back(&job);
  }

  // Logs the skipped jobs that precede the next task, and shows that task as the current job.
  auto next_job = jobs.begin();
  const auto advance_to_next_task = [&] {
    progress.clear_line();
    for (; next_job != jobs.end(); ++next_job) {
      if (next_job != jobs.begin() && !next_job->key().is_same_case(std::prev(next_job)->key())) log.print_case_table();
      if (next_job->skip_reason.empty()) return progress.show_next_job(*next_job++);
      log.add_skipped_job(*next_job);
    }
  };
  const auto record_result = [&](const reports::Json& rows) {
    log.add_rows(rows);
    advance_to_next_task();
  };

  bench::TaskHandlers handlers;
  handlers.run = [&](std::size_t task) {
    const reports::Json rows = runner.measure(*tasks[task]);
    // A failed variant may have corrupted the worker's memory or its CUDA context.
    return bench::TaskReply{.line = reports::to_json_line(rows), .restart_worker = rows[0]["verified"] == false};
  };
  handlers.on_reply = [&](std::size_t /*task*/, const std::string& line) { record_result(reports::Json::parse(line)); };
  handlers.on_worker_exit = [&](std::size_t task, const std::string& cause) {
    record_result(bench::make_failure_rows(*tasks[task], cause));
  };
  advance_to_next_task();
  const int stop_signal = bench::supervise_tasks(tasks.size(), handlers);
  progress.clear_line();
  log.print_case_table();
  return stop_signal;
}

// Returns the jobs of the first table of `jobs`, which must not be empty.
std::span<const bench::Job> select_first_table(std::span<const bench::Job> jobs) {
  const reports::RowKey first_key = jobs.front().key();
  return {jobs.begin(),
          std::ranges::find_if(jobs, [&](const bench::Job& job) { return !job.key().is_same_case(first_key); })};
}

// Returns the jobs of as many of the first problems of `jobs` as keep every core compiling.
std::span<const bench::Job> select_first_problems(std::span<const bench::Job> jobs) {
  constexpr unsigned kCoresPerProblem = 4;
  const unsigned problem_count = std::max(std::thread::hardware_concurrency() / kCoresPerProblem, 1U);
  auto end = jobs.begin();
  for (unsigned i = 0; i < problem_count && end != jobs.end(); ++i) {
    end = std::find_if(end, jobs.end(),
                       [problem = end->problem](const bench::Job& job) { return job.problem != problem; });
  }
  return {jobs.begin(), end};
}

}  // namespace

int build_and_run_jobs(std::span<const bench::Job> jobs, bench::BenchmarkRunner& runner, RunLog& log) try {
  Progress progress(static_cast<std::size_t>(std::ranges::count(jobs, "", &bench::Job::skip_reason)));
  // If nothing has to be built, one worker runs all jobs, because each worker initializes CUDA.
  if (bench::are_variant_modules_current(jobs)) return run_jobs(jobs, runner, log, progress);
  for (auto batch = select_first_table(jobs); !batch.empty(); batch = select_first_problems(jobs)) {
    bench::build_variant_modules(batch);
    if (const int stop_signal = run_jobs(batch, runner, log, progress); stop_signal != 0) return stop_signal;
    jobs = jobs.subspan(batch.size());
  }
  return 0;
} catch (const process::Stopped& interruption) {
  return interruption.signal;
} catch (const support::UsageError&) {
  log.finish_run(/*complete=*/false);
  throw;
}

}  // namespace cli
