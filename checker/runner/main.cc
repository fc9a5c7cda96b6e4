// Builds or runs one submitted file, as protocol.h describes.
#include <fcntl.h>
#include <omp.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <iostream>

#include "checker/runner/build.h"
#include "checker/runner/serve.h"
#include "checker/runner/syscall_filter.h"

int main(int argc, char** argv) try {
  using namespace checker;
  if (argc != 2) throw std::invalid_argument("the runner is internal to primlab check and takes one JSON argument");
  const RunnerConfig config = reports::Json::parse(argv[1]);
  fcntl(kRunnerSocket, F_SETFD, FD_CLOEXEC);
  if (config.step == RunnerConfig::kBuild) {
    get_judge_channel().send_message({{"ready", true}});
    const BuildDiagnosis diagnosis = build_submission(config);
    for (const Finding& finding : diagnosis.findings) get_judge_channel().send_message({{"finding", finding}});
    get_judge_channel().send_message({{"can_run", diagnosis.can_run}});
    return 0;
  }
  omp_set_num_threads(1);  // Idle OpenMP threads spin, which would count against the CPU time limit.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const bool on_gpu = config.compute_capability != 0;
  if (config.sandboxed) install_syscall_filter(on_gpu);
  on_gpu ? run_on_gpu(config) : run_on_emulator(config);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
