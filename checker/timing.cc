#include "checker/timing.h"

#include <algorithm>
#include <vector>

#include "bench/harness/measure.h"
#include "bench/harness/plan.h"
#include "bench/harness/supervisor.h"
#include "bench/harness/variant_modules.h"
#include "support/stop_signals.h"

namespace checker {
namespace {

constexpr int kSampleCount = 5;

}  // namespace

std::size_t get_timed_size(const bench::Problem& problem) {
  return bench::get_default_size(problem, bench::Processor::kGpu);
}

reports::Json time_submission(const bench::Problem& problem, bench::CaseSpec spec, const bench::Solve& solve,
                              bench::Device& device, const bench::GpuInfo& gpu) {
  const bench::Variant submitted_variant{.name = kSubmittedVariant};
  spec.size = get_timed_size(problem);
  return bench::BenchmarkRunner({.samples = kSampleCount, .fresh_inputs = true}, gpu, &device)
      .measure({&problem, &submitted_variant, spec, bench::Processor::kGpu, "", solve});
}

reports::Json time_lab_variants(const bench::Problem& problem, bench::CaseSpec spec, const bench::GpuInfo& gpu) {
  if (!bench::has_variant_modules(problem)) return reports::Json::array();
  std::vector<bench::Job> jobs;
  spec.size = get_timed_size(problem);
  for (const std::string_view name : {bench::kPrim.name, bench::kKernel.name}) {
    const auto variant = std::ranges::find(problem.variants, name, &bench::Variant::name);
    if (variant == problem.variants.end()) continue;
    bench::Job& job = jobs.emplace_back(&problem, &*variant, spec, bench::Processor::kGpu);
    job.spec.layout = variant->layout;
    if (!std::ranges::contains(problem.dtypes(*variant), spec.dtype)) job.spec.dtype = problem.default_dtype;
  }
  bench::build_variant_modules(jobs);

  // The jobs run in a child process, because this process could not fork after initializing CUDA.
  reports::Json rows = reports::Json::array();
  const auto append_rows = [&](const reports::Json& new_rows) {
    rows.insert(rows.end(), new_rows.begin(), new_rows.end());
  };
  bench::BenchmarkRunner bench({}, gpu);
  const int signal = bench::supervise_tasks(
      jobs.size(),
      {.run = [&](std::size_t job) { return bench::TaskReply{reports::to_json_line(bench.measure(jobs[job]))}; },
       .on_reply = [&](std::size_t /*job*/, const std::string& line) { append_rows(reports::Json::parse(line)); },
       .on_worker_exit = [&](std::size_t job,
                             const std::string& cause) { append_rows(bench::make_failure_rows(jobs[job], cause)); }});
  if (signal != 0) throw process::Stopped{signal};
  return rows;
}

}  // namespace checker
