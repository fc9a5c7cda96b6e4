#include "cli/machine.h"

#include <fmt/format.h>
#include <omp.h>

#include <csignal>
#include <exception>
#include <fstream>

#include "bench/harness/google_benchmark.h"
#include "bench/harness/gpu_device.h"
#include "bench/harness/supervisor.h"
#include "cli/build_stamp.h"
#include "support/errors.h"

namespace reports {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, copy, read, write, fp32)

}  // namespace reports

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuInfo, name, compute_capability, built_for, driver_version, free_bytes, l2_bytes,
                                   rated_bandwidth, ceilings)

}  // namespace bench

namespace cli {

namespace {

std::string read_cpu_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown";
}

bench::TaskReply characterize_gpu_task(std::size_t /*task*/) {
  try {
    return {reports::to_json_line(bench::characterize_gpu())};
  } catch (const std::exception& error) {
    return {reports::to_json_line(error.what())};
  }
}

}  // namespace

GpuDetection detect_gpu(DeviceChoice choice) {
  if (choice == DeviceChoice::kEmulatorOnly || choice == DeviceChoice::kCpuOnly) return {};
  GpuDetection detection;
  bench::TaskHandlers handlers{.run = characterize_gpu_task};
  handlers.on_reply = [&](std::size_t /*task*/, const std::string& line) {
    const auto reply = reports::Json::parse(line);
    detection = reply.is_string() ? GpuDetection{.unavailable_reason = reply}
                                  : GpuDetection{.gpu = reply.get<bench::GpuInfo>()};
  };
  handlers.on_worker_exit = [&](std::size_t /*task*/, const std::string& cause) {
    detection.unavailable_reason = "the NVIDIA driver " + cause;
  };
  if (const int stop_signal = bench::supervise_tasks(1, handlers); stop_signal != 0) std::raise(stop_signal);
  if (!detection.gpu && choice == DeviceChoice::kRequireGpu)
    throw support::EnvironmentError(detection.unavailable_reason);
  return detection;
}

reports::Json make_report_context(const std::optional<bench::GpuInfo>& gpu, bool emulated, std::uint64_t seed) {
  const char* const fallback_device = emulated ? "emulator" : "cpu";
  reports::Json context = bench::query_machine_context();
  context.update({{"primlab_format", reports::kFormatVersion},
                  {"commit", kCommit},
                  {"commit_modified", kCommitModified},
                  {"device", gpu ? "gpu" : fallback_device},
                  {"cpu", read_cpu_name()},
                  {"cpu_threads", omp_get_max_threads()},
                  {"cuda_version", bench::get_cuda_version()},
                  {"cccl_version", bench::get_cccl_version()},
                  {"seed", seed}});
  if (emulated) context[reports::kEmulatorEngineField] = reports::kEmulatorEngine;
  if (gpu) {
    context.update({{"gpu", gpu->name},
                    {"driver_version", gpu->driver_version},
                    {"compute_capability", gpu->compute_capability},
                    {"built_for", gpu->built_for},
                    {"l2_bytes", gpu->l2_bytes},
                    {"rated_bandwidth", gpu->rated_bandwidth},
                    {"ceilings", gpu->ceilings}});
    if (gpu->ceilings.fp32 == 0) context["ceilings"].erase("fp32");  // `ab` may reuse an older build's ceilings.
  }
  return context;
}

std::string describe_machine(const std::optional<bench::GpuInfo>& gpu) {
  std::string text = fmt::format("CPU: {}, {} threads\n", read_cpu_name(), omp_get_max_threads());
  if (!gpu) return text;
  text += fmt::format(
      "GPU: {}, driver {}\nCeilings measured now: copy {:.0f}, read {:.0f}, write {:.0f} GB/s; FP32 {:.1f} TFLOP/s\n",
      gpu->name, gpu->driver_version, gpu->ceilings.copy / 1e9, gpu->ceilings.read / 1e9, gpu->ceilings.write / 1e9,
      gpu->ceilings.fp32 / 1e12);
  if (gpu->built_for != gpu->compute_capability) {
    text += fmt::format("This code was built for sm_{}; a build for sm_{} may be faster.\n", gpu->built_for,
                        gpu->compute_capability);
  }
  return text;
}

}  // namespace cli
