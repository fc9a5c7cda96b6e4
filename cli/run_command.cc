#include "cli/run_command.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <limits>
#include <system_error>

#include "builder/problem_directory.h"
#include "cli/descriptions.h"
#include "cli/exit_status.h"
#include "cli/html_report_module.h"
#include "cli/job_execution.h"
#include "cli/json_report_kind.h"
#include "cli/machine.h"
#include "cli/problem_arguments.h"
#include "cli/run_log.h"
#include "support/modules.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

// Returns the jobs of `request` at each power of 4 from kMinSize to the default size, or to kMaxEmulatedSize for GPU
// variants if there is no GPU.
std::vector<bench::Job> plan_sweep(bench::Request request, bench::Processor gpu_variant_processor) {
  constexpr std::size_t kMinSize = 1 << 8;
  constexpr std::size_t kMaxEmulatedSize = 1 << 14;
  const std::size_t max_size = gpu_variant_processor == bench::Processor::kGpu ? 1 << 24 : 1 << 22;
  for (std::size_t size = kMinSize; size <= max_size; size *= 4) request.sizes.push_back(size);
  std::vector<bench::Job> jobs = bench::plan_jobs(bench::get_registered_problems(), request, gpu_variant_processor);
  std::erase_if(jobs, [&](const bench::Job& job) {
    if (request.shape.empty() && job.spec.size > bench::get_default_size(*job.problem, gpu_variant_processor))
      return true;
    return job.processor != bench::Processor::kCpu && gpu_variant_processor != bench::Processor::kGpu &&
           job.spec.size > kMaxEmulatedSize;
  });
  return jobs;
}

// Writes the HTML report for `report_path`. If `is_default_path` is set, one shared file is overwritten, because each
// HTML report embeds megabytes of Plotly. A failure prints only a warning, because the JSON report is already written.
void write_html_report(const fs::path& report_path, bool is_default_path) {
  const fs::path html_path =
      is_default_path ? kReportDirectory / "latest.html" : fs::path(report_path).replace_extension(".html");
  try {
    const std::string module_name = "cli/html_report.so";
    support::build_modules({module_name});
    reinterpret_cast<decltype(&primlab_write_html_report)>(support::load_module_symbol(
        module_name, "primlab_write_html_report"))(report_path, html_path, collect_descriptions());
  } catch (const std::exception& error) {
    std::cerr << "primlab: HTML report not written: " << error.what() << " ('primlab report --out' takes any path)\n";
  }
}

// Reads the GPU's properties from `report_path`. This avoids initializing CUDA in a separate process, which takes half
// the duration of a short run.
bench::GpuInfo read_gpu_info(const fs::path& report_path) {
  const reports::Json context = reports::Json::parse(std::ifstream(report_path)).at("context");
  const reports::Json& ceilings = context.at("ceilings");
  return {.name = context.at("gpu"),
          .compute_capability = context.at("compute_capability"),
          .built_for = context.at("built_for"),
          .driver_version = context.at("driver_version"),
          // Disables the GPU memory check, which the run that wrote `report_path` has passed.
          .free_bytes = std::numeric_limits<std::size_t>::max(),
          .l2_bytes = context.at("l2_bytes"),
          .rated_bandwidth = context.at("rated_bandwidth"),
          .ceilings = {ceilings.at("copy"), ceilings.at("read"), ceilings.at("write"), ceilings.value("fp32", 0.0)}};
}

bool has_runnable_job(const std::vector<bench::Job>& jobs, bench::Processor processor) {
  return std::ranges::any_of(
      jobs, [&](const bench::Job& job) { return job.skip_reason.empty() && job.processor == processor; });
}

}  // namespace

fs::path make_report_path(std::string_view suffix) {
  std::error_code error;
  fs::create_directory(kReportDirectory, error);
  if (error) {
    throw std::system_error(error, "cannot create the directory primlab-reports; choose another path with --out");
  }
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return kReportDirectory / fmt::format("{:%Y%m%dT%H%M%SZ}-{}{}", now, getpid(), suffix);
}

int run_benchmarks(const RunOptions& options) {
  // Names and the output path are validated first, because detecting the GPU is slow.
  const bool has_gpu_variants =
      has_runnable_job(bench::plan_jobs(bench::get_registered_problems(), options.request, bench::Processor::kGpu),
                       bench::Processor::kGpu);
  std::optional<support::OutputFile> report_file;
  if (options.out) report_file.emplace(*options.out, kJsonReport);

  const GpuDetection detection = options.gpu_info_report.empty()
                                     ? detect_gpu(options.device)
                                     : GpuDetection{.gpu = read_gpu_info(options.gpu_info_report)};
  const bench::Processor fallback_processor =
      options.device == DeviceChoice::kCpuOnly ? bench::Processor::kCpu : bench::Processor::kEmulator;
  const bench::Processor processor = detection.gpu ? bench::Processor::kGpu : fallback_processor;
  std::vector<bench::Job> jobs = options.sweep
                                     ? plan_sweep(options.request, processor)
                                     : bench::plan_jobs(bench::get_registered_problems(), options.request, processor);
  bench::check_sizes(jobs, options.measure.fresh_inputs, bench::query_available_host_bytes(),
                     detection.gpu ? detection.gpu->free_bytes : 0);
  builder::build_directory_variants(jobs, detection.gpu ? detection.gpu->built_for : 0);
  if (!report_file) report_file.emplace(make_report_path(".json"));

  const std::optional<bench::GpuInfo> gpu = has_gpu_variants ? detection.gpu : std::nullopt;
  const bool emulated = has_runnable_job(jobs, bench::Processor::kEmulator);
  std::cout << describe_machine(gpu);
  if (has_gpu_variants && !detection.unavailable_reason.empty())
    std::cout << "No GPU: " << detection.unavailable_reason << '\n';
  if (emulated) {
    std::cout << "GPU variants are verified on the emulator, which counts their operations but does not time them.\n";
  }
  std::cout << std::flush;

  reports::Json context = make_report_context(gpu, emulated, options.request.seed);
  set_directory_commit(jobs, context);
  RunLog log(std::move(context), *report_file, detection.gpu ? nullptr : &reports::kRecordedGpu);
  bench::BenchmarkRunner runner(options.measure, gpu);
  const int stop_signal = build_and_run_jobs(jobs, runner, log);
  log.finish_run(stop_signal == 0);
  if (stop_signal != 0) return make_signal_exit_status(stop_signal);
  if (!options.no_page && !report_file->is_stream()) write_html_report(report_file->path(), !options.out);
  return log.has_failures() ? kExitCheckFailed : kExitSuccess;
}

}  // namespace cli
