#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "bench/harness/gpu_device.h"
#include "checker/runner/build.h"
#include "checker/runner/serve.h"

namespace checker {

void run_on_gpu(const RunnerConfig& config) {
  bench::GpuDevice device({.l2_bytes = config.l2_bytes});
  get_judge_channel().send_message({{"ready", true}});
  void* const module = dlopen(std::filesystem::absolute(kModuleName).c_str(), RTLD_NOW);
  if (module == nullptr) {
    const std::string error = dlerror();
    exit_with_finding(
        {FindingKind::kCompileError, error.substr(error.find(": ") + 2), "A function is declared but never defined."});
  }
  const auto take_module_error = reinterpret_cast<cudaError_t (*)()>(dlsym(module, kTakeErrorSymbol));
  const auto run_call = [&](const std::function<void()>& call, const CallOptions& /*options*/) {
    CallReport report;
    report.host_seconds = bench::measure_wall_seconds([&] { report.timing = device.time(call); });
    bench::check(take_module_error());
    return report;
  };
  serve_commands({.memory = device.memory(bench::Placement::kDevice),
                  .guarded = config.guarded,
                  .reset_device = [] {},
                  .run_call = run_call});
}

}  // namespace checker
