#include "tools/docgen/recorded_gpu_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "tools/docgen/formatting.h"

namespace docgen {
namespace {

// Updates the transfer latency and bandwidths of `gpu` with the GPU row `row`.
void record_transfers(const reports::Summary& row, reports::RecordedGpu& gpu) {
  const auto record_transfer = [&](double microseconds, double& bandwidth) {
    gpu.transfer_microseconds = std::min(gpu.transfer_microseconds, microseconds);
    bandwidth = std::max(bandwidth, row.workload.total_bytes() / microseconds * reports::kMicrosecondsPerSecond);
  };
  if (row.makes_own_transfers()) {
    // Its host memory may be pinned. If it is pageable, it is slower, and does not affect the maximum.
    record_transfer(row.time - gpu.compute_min_device_time(row.workload), gpu.pinned_bandwidth);
    return;
  }
  record_transfer(row.time_with_transfers.value() - row.time, gpu.pageable_bandwidth);
  if (row.time_with_pinned_transfers) record_transfer(*row.time_with_pinned_transfers - row.time, gpu.pinned_bandwidth);
}

}  // namespace

reports::RecordedGpu derive_recorded_gpu(Baselines& baselines) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  reports::RecordedGpu gpu{
      .name = baselines.load_report(kDefaultReport).context.at("gpu").get_ref<const std::string&>(),
      .launch_microseconds = kInfinity,
      .transfer_microseconds = kInfinity};
  std::vector<const reports::Summary*> gpu_rows;
  for (const std::string& name : baselines.list_reports()) {
    const Baseline& report = baselines.load_report(name);
    if (report.context.value("gpu", "") != gpu.name) continue;
    const reports::Json& ceilings = report.context.at("ceilings");
    gpu.ceilings.read = std::max(gpu.ceilings.read, ceilings.value("read", 0.0));
    gpu.ceilings.write = std::max(gpu.ceilings.write, ceilings.value("write", 0.0));
    gpu.ceilings.fp32 = std::max(gpu.ceilings.fp32, ceilings.value("fp32", 0.0));
    for (const reports::Summary& row : report.rows) {
      if (row.runs_on != "gpu" || !row.warning.empty()) continue;
      gpu.launch_microseconds = std::min(gpu.launch_microseconds, row.time);
      gpu_rows.push_back(&row);
    }
  }
  for (const reports::Summary* row : gpu_rows) record_transfers(*row, gpu);
  gpu.pinned_bandwidth = std::max(gpu.pinned_bandwidth, gpu.pageable_bandwidth);
  return gpu;
}

std::string format_recorded_gpu_source(const reports::RecordedGpu& gpu) {
  return fmt::format(R"(// Generated from reports/baselines by `./primlab bazel run //tools/docgen`. Do not edit.
#include "reports/lower_bound.h"

const reports::RecordedGpu reports::kRecordedGpu{{
    .name = {:?},
    .ceilings = {{.read = {:.5g}, .write = {:.5g}, .fp32 = {:.5g}}},
    .launch_microseconds = {:.5g},
    .transfer_microseconds = {:.5g},
    .pageable_bandwidth = {:.5g},
    .pinned_bandwidth = {:.5g},
}};
)",
                     gpu.name, gpu.ceilings.read, gpu.ceilings.write, gpu.ceilings.fp32, gpu.launch_microseconds,
                     gpu.transfer_microseconds, gpu.pageable_bandwidth, gpu.pinned_bandwidth);
}

std::string format_recorded_gpu_table(const reports::RecordedGpu& gpu) {
  const auto format_bandwidth = [](double bandwidth) { return format_number(bandwidth / 1e9) + " GB/s"; };
  return format_markdown_table(
      {{std::string(gpu.name), "Best recorded value"},
       {"Read ceiling", format_bandwidth(gpu.ceilings.read)},
       {"Write ceiling", format_bandwidth(gpu.ceilings.write)},
       {"FP32 ceiling", gpu.ceilings.fp32 > 0 ? format_number(gpu.ceilings.fp32 / 1e12) + " TFLOP/s" : "Not recorded"},
       {"Launch latency", format_duration(gpu.launch_microseconds)},
       {"Transfer latency", format_duration(gpu.transfer_microseconds)},
       {"Pageable transfer bandwidth", format_bandwidth(gpu.pageable_bandwidth)},
       {"Pinned transfer bandwidth", format_bandwidth(gpu.pinned_bandwidth)}});
}

}  // namespace docgen
