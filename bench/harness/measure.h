#pragma once

#include <optional>
#include <string>

#include "bench/harness/dataset.h"
#include "bench/harness/device.h"
#include "bench/harness/gpu_device.h"
#include "bench/harness/job.h"
#include "reports/ceilings.h"
#include "reports/report.h"

namespace bench {

struct MeasureOptions {
  std::optional<int> samples;  // The number of timed calls. The default is 15, or fewer for a slow variant.
  bool fresh_inputs = false;   // Regenerates the inputs for each sample, which detects cached results.
  bool guarded = true;         // Enables guard bands and poison values.
  bool cpu_ceilings = false;   // Measures the CPU's ceilings for each case, and compares CPU variants with them.
};

// Verifies and times jobs. Consecutive jobs with the same case reuse its datasets.
class BenchmarkRunner {
 public:
  // Runs GPU variants on `gpu_device`, or on the local GPU if `gpu_device` is null. `gpu` holds the GPU's properties.
  BenchmarkRunner(MeasureOptions options, std::optional<GpuInfo> gpu, Device* gpu_device = nullptr);

  // Runs `job` and returns its report rows: one per sample, or a single row with the emulator's counts or an error.
  reports::Json measure(const Job& job);

 private:
  struct CaseData {
    const Problem* problem;
    CaseSpec spec;
    Dataset warmup;
    Dataset timed;
    std::optional<TransferTimes> transfer_times;
    std::optional<reports::CpuCeiling> cpu_bandwidth;
  };

  CaseData& load_case_data(const Job& job);
  Device& select_device(const Job& job);
  reports::Json take_samples(const Job& job);
  void add_cpu_fields(const Job& job, reports::Json& rows);
  void add_gpu_fields(const Job& job, reports::Json& rows);

  MeasureOptions options_;
  std::optional<GpuInfo> gpu_;
  HostDevice host_device_;
  std::optional<GpuDevice> local_gpu_device_;
  Device* gpu_device_;
  std::optional<CaseData> cached_data_;
  std::optional<reports::CpuCeiling> cpu_fp32_throughput_;
};

// Returns the report rows of a `job` that failed with the error `message`.
reports::Json make_failure_rows(const Job& job, const std::string& message);

}  // namespace bench
