#include "bench/harness/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "bench/harness/cpu_ceilings.h"
#include "bench/harness/errors.h"
#include "bench/harness/google_benchmark.h"
#include "bench/harness/pinned_threads.h"
#include "bench/harness/trial.h"
#include "bench/harness/variant_modules.h"
#include "reports/statistics.h"

namespace bench {
namespace {

using reports::kMicrosecondsPerSecond;

constexpr std::array kProcessorNames{"cpu", "gpu", "emulator"};

int choose_sample_count(double seconds_per_call) {
  constexpr double kBudgetSeconds = 0.5;
  constexpr double kSingleSampleThresholdSeconds = 3;
  if (seconds_per_call > kSingleSampleThresholdSeconds) return 1;
  return static_cast<int>(std::clamp(kBudgetSeconds / seconds_per_call, 3.0, 15.0));
}

// Throws VariantError if the device stayed busy after the timer stopped. Uses the medians of `timings`, because the
// host thread may be descheduled during any one synchronization.
void check_timer_overrun(const std::vector<Timing>& timings) {
  constexpr double kNoiseSeconds = 50e-6;
  std::vector<double> durations;
  std::vector<double> overruns;
  for (const Timing& timing : timings) {
    durations.push_back(timing.seconds);
    overruns.push_back(timing.overrun_seconds);
  }
  // `timings` includes the warm-up call, so that one sample cannot fail the check. For an even count, appends 0 so that
  // the median of `overruns` is the lower middle value.
  if (timings.size() % 2 == 0) overruns.push_back(0);
  if (reports::compute_median(overruns) > kNoiseSeconds + 0.1 * reports::compute_median(durations)) {
    throw VariantError(fmt::format(
        "kept the GPU busy for {:.0f} us after the timer stopped; make the default stream wait for every other stream",
        reports::compute_median(overruns) * kMicrosecondsPerSecond));
  }
}

bool uses_all_cores(const Job& job) {
  return job.processor == Processor::kCpu && job.variant->name.ends_with("-parallel");
}

reports::Workload get_workload(const Dataset& data) {
  return {data.bytes_read(), data.bytes_written(), data.call().flop_count.value_or(0)};
}

// Returns the total size of the arrays that `call` both reads and writes.
std::size_t count_in_place_bytes(const Case& call) {
  std::size_t bytes = 0;
  for (const Array& array : call.arrays) {
    if (array.is_read() && array.is_written()) bytes += array.bytes();
  }
  return bytes;
}

void add_ceiling_fields(const reports::Roofline& roofline, reports::Json& row) {
  row["ceiling_fraction"] = roofline.min_microseconds() / row["real_time"].get<double>();
  if (roofline.is_compute_bound()) row["compute_bound"] = true;
}

void add_common_fields(const Job& job, bool verified, reports::Json& rows) {
  for (reports::Json& row : rows) {
    row["name"] = job.key().name();
    job.add_identifying_fields(row);
    row["runs_on"] = kProcessorNames.at(static_cast<std::size_t>(job.processor));
    row["verified"] = verified;
  }
}

}  // namespace

BenchmarkRunner::BenchmarkRunner(MeasureOptions options, std::optional<GpuInfo> gpu, Device* gpu_device)
    : options_(options), gpu_(std::move(gpu)), gpu_device_(gpu_device) {}

reports::Json BenchmarkRunner::measure(const Job& job) {
  try {
    reports::Json rows =
        job.processor == Processor::kEmulator
            ? reports::Json::array({emulate_job(job, load_case_data(job).warmup, load_case_data(job).timed)})
            : take_samples(job);
    add_common_fields(job, true, rows);
    if (job.processor == Processor::kCpu && options_.cpu_ceilings) add_cpu_fields(job, rows);
    if (job.processor == Processor::kGpu) add_gpu_fields(job, rows);
    return rows;
  } catch (const std::exception& error) {
    return make_failure_rows(job, error.what());
  }
}

BenchmarkRunner::CaseData& BenchmarkRunner::load_case_data(const Job& job) {
  if (!cached_data_ || cached_data_->problem != job.problem || cached_data_->spec != job.spec) {
    cached_data_.reset();  // Frees the previous datasets before the next are allocated.
    cached_data_ = CaseData{.problem = job.problem,
                            .spec = job.spec,
                            .warmup = Dataset(job.problem->create_case(job.problem->make_warmup_spec(job.spec))),
                            .timed = Dataset(job.problem->create_case(job.spec))};
  }
  return *cached_data_;
}

Device& BenchmarkRunner::select_device(const Job& job) {
  if (job.processor == Processor::kCpu) return host_device_;
  if (gpu_device_ == nullptr) gpu_device_ = &local_gpu_device_.emplace(gpu_.value());
  return *gpu_device_;
}

reports::Json BenchmarkRunner::take_samples(const Job& job) {
  const CaseData& data = load_case_data(job);
  Trial trial(load_solver(job, data.timed.call()), select_device(job), job.variant->placement, options_.guarded);
  std::optional<PinnedThreads> pinned_threads;
  if (uses_all_cores(job)) pinned_threads.emplace();

  // The warm-up call loads the code and allocates scratch. Its inputs differ from those of the timed calls, so a
  // variant that caches its result fails verification.
  std::vector<Timing> timings;
  try {
    timings.push_back(trial.run(data.warmup));
  } catch (const VariantError& error) {
    throw VariantError(
        fmt::format("{} (first call, on the {} input)", error.what(), job.problem->make_warmup_spec(job.spec).input));
  }

  const auto take_sample = [&] {
    CaseSpec fresh_spec = job.spec;
    fresh_spec.seed += timings.size();
    timings.push_back(options_.fresh_inputs ? trial.run(Dataset(job.problem->create_case(fresh_spec)))
                                            : trial.run(data.timed));
    return timings.back().seconds;
  };
  const int sample_count = options_.samples.value_or(choose_sample_count(timings.front().seconds));
  reports::Json rows = collect_sample_rows(job.key().name(), sample_count, take_sample);
  if (options_.guarded) check_timer_overrun(timings);  // Unguarded runs are for compute-sanitizer, which adds GPU work.

  const reports::Workload workload = get_workload(data.timed);
  for (reports::Json& row : rows) {
    row["bytes_read"] = workload.bytes_read;
    row["bytes_written"] = workload.bytes_written;
    row["bytes_per_second"] = workload.total_bytes() * kMicrosecondsPerSecond / row["real_time"].get<double>();
    if (workload.flop_count > 0) row["flop_count"] = workload.flop_count;
  }
  return rows;
}

void BenchmarkRunner::add_cpu_fields(const Job& job, reports::Json& rows) {
  CaseData& data = load_case_data(job);
  const reports::Workload workload = get_workload(data.timed);
  if (workload.total_bytes() == 0) return;
  const auto select_rate = [&](const reports::CpuCeiling& ceiling) {
    return uses_all_cores(job) ? ceiling.all_cores : ceiling.one_core;
  };
  if (!data.cpu_bandwidth)
    data.cpu_bandwidth = measure_cpu_bandwidth(workload, count_in_place_bytes(data.timed.call()));
  reports::Roofline roofline{.memory_seconds = workload.total_bytes() / select_rate(*data.cpu_bandwidth)};
  if (workload.flop_count > 0) {
    if (!cpu_fp32_throughput_) cpu_fp32_throughput_ = measure_cpu_fp32_throughput();
    roofline.arithmetic_seconds = static_cast<double>(workload.flop_count) / select_rate(*cpu_fp32_throughput_);
  }
  for (reports::Json& row : rows) {
    add_ceiling_fields(roofline, row);
    row["one_core_bandwidth"] = data.cpu_bandwidth->one_core;
    row["all_core_bandwidth"] = data.cpu_bandwidth->all_cores;
  }
}

void BenchmarkRunner::add_gpu_fields(const Job& job, reports::Json& rows) {
  const GpuInfo& gpu = gpu_.value();
  CaseData& data = load_case_data(job);
  if (!data.transfer_times) data.transfer_times = select_device(job).measure_transfers(data.timed);

  const Placement placement = job.variant->placement;
  const reports::Workload workload = get_workload(data.timed);
  const bool exceeds_l2 = workload.bytes_read + workload.bytes_written > 4 * gpu.l2_bytes;
  for (reports::Json& row : rows) {
    add_ceiling_fields(gpu.ceilings.compute_roofline(workload), row);
    const double time = row["real_time"];
    if (placement != Placement::kDevice) {  // The variant's time includes its own transfers.
      row["time_with_transfers"] = time;
      if (placement == Placement::kPinned) row["time_with_pinned_transfers"] = time;
    } else if (data.transfer_times) {
      row["time_with_transfers"] = time + data.transfer_times->pageable_seconds * kMicrosecondsPerSecond;
      row["time_with_pinned_transfers"] = time + data.transfer_times->pinned_seconds * kMicrosecondsPerSecond;
    }
    if (exceeds_l2 && row["bytes_per_second"].get<double>() > gpu.rated_bandwidth) {
      row["warning"] = "the bandwidth exceeds the GPU's rated bandwidth, so this time is unreliable";
    }
  }
}

reports::Json make_failure_rows(const Job& job, const std::string& message) {
  reports::Json rows = job.processor == Processor::kEmulator ? reports::Json::array({{{"error_message", message}}})
                                                             : make_error_rows(job.key().name(), message);
  add_common_fields(job, false, rows);
  return rows;
}

}  // namespace bench
