#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "bench/harness/measure.h"
#include "bench/harness/plan.h"
#include "cli/machine.h"

namespace cli {

struct RunOptions {
  bench::Request request;
  bench::MeasureOptions measure{.cpu_ceilings = true};
  DeviceChoice device = DeviceChoice::kAuto;
  std::optional<std::filesystem::path> out;
  bool sweep = false;
  bool no_page = false;
  std::string gpu_info_report;  // Path of a recent report of the same request, whose GPU properties are reused.
};

// Environment variables that set the last two options. `ab` uses them because an older build ignores an unknown
// variable but rejects an unknown option.
inline constexpr const char* kNoPageVariable = "PRIMLAB_NO_PAGE";
inline constexpr const char* kSameGpuVariable = "PRIMLAB_SAME_GPU_AS";

// The default directory of reports, relative to the current directory.
inline const std::filesystem::path kReportDirectory = "primlab-reports";

// Returns a unique path in primlab-reports/ that ends in `suffix`, and creates that directory if necessary.
std::filesystem::path make_report_path(std::string_view suffix);

// Runs the jobs that `options` select, prints their tables, writes the reports and returns the exit status.
int run_benchmarks(const RunOptions& options);

}  // namespace cli
