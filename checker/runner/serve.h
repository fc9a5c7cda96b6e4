// Implements the runner's command loop for the run step of the protocol in protocol.h.
#pragma once

#include <functional>

#include "checker/channel.h"
#include "checker/protocol.h"

namespace checker {

// Returns the channel on kRunnerSocket.
const Channel& get_judge_channel();

// Sends `finding` to the judge as the final finding, and exits the process.
[[noreturn]] void exit_with_finding(const Finding& finding);

// The device-specific operations that the commands use.
struct DeviceBackend {
  bench::Memory& memory;
  bool guarded;
  std::function<void()> reset_device;
  std::function<CallReport(const std::function<void()>& call, const CallOptions& options)> run_call;
};

// Sends the signatures of the most recently loaded solvers, then executes commands on `backend` until the judge closes
// the socket.
[[noreturn]] void serve_commands(const DeviceBackend& backend);

// Each function loads kModuleName for its device and calls serve_commands.
[[noreturn]] void run_on_emulator(const RunnerConfig& config);
[[noreturn]] void run_on_gpu(const RunnerConfig& config);

}  // namespace checker
