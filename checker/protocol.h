// The messages between the judge and the runner, which is the separate process that builds and executes a submission.
// The runner never receives the oracle, the expected outputs or the seed. The judge writes the inputs to the runner's
// device memory, requests a call, and reads the outputs back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/device.h"
#include "bench/harness/emulation.h"
#include "checker/finding.h"
#include "reports/report.h"

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ParameterType, kind, bytes, is_pointer, is_const)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, seconds, overrun_seconds)

}  // namespace bench

namespace checker {

// Paths relative to the runner's working directory. They are constants, so that no user-supplied file name is passed to
// a compiler.
inline constexpr std::string_view kSourceName = "primlab-submission.cu";
inline constexpr std::string_view kIncludeDirectory = "submission-includes";  // A link to the submission's directory.
inline constexpr std::string_view kDecodedHeaderDirectory = "decoded";        // Searched before kIncludeDirectory.
inline constexpr std::string_view kMacroHeaderName = "macros.h";              // Defines the macros of -D.
inline constexpr std::string_view kModuleName = "module.so";

// The runner's only command-line argument, serialized as JSON.
struct RunnerConfig {
  enum Step : std::uint8_t { kBuild, kRun };
  Step step = kBuild;
  int compute_capability = 0;  // 0 selects the emulator.

  std::string gxx;
  std::string nvcc;
  std::string nvcc_host;
  std::string cuda_prefix;
  std::string header_root;  // The directory that contains lib and bench.
  std::vector<std::string> forbidden_libraries;
  std::vector<std::string> include_directories;  // In search order, relative to the working directory.

  // Maps kSourceName, and each of `include_directories` with a trailing slash, to its name in findings.
  std::map<std::string, std::string> display_paths;

  bool sandboxed = false;
  bool guarded = true;
  std::size_t l2_bytes = 0;
  unsigned core_count = 1;
  unsigned time_limit_seconds = 0;  // The emulator's limit on the CPU time of the submission's host code.
};

// The file descriptor of the runner's socket to the judge.
inline constexpr int kRunnerSocket = 3;

// Arrays are transferred through buffers of this size, which stay in the cache.
inline constexpr std::size_t kTransferChunkBytes = 256 << 10;

// How the emulator runs one call.
struct CallOptions {
  bool checks_all = false;  // Checks races, uninitialized values and barriers, in addition to bounds.
  bool counts_accesses = false;
  std::uint64_t instruction_limit = 0;  // The runner terminates if CallReport::instruction_count would exceed it.
  bool traces_launches = false;
};

// The runner sends {"ready": true} before it reads the submission, so an earlier failure is an environment error.
// The build step then sends {"can_run": ...}. The run step sends {"signatures": [...]} and then executes commands.
struct Command {
  enum Kind : std::uint8_t {
    kReset,     // Starts a case.
    kAllocate,  // Allocates `bytes` bytes for the array `name`. The reply is {"address": ...}.
    kRelease,   // Frees the allocation at `address`.
    kWrite,     // Copies the `bytes` raw bytes that follow the command to `address`.
    kFill,      // Sets `bytes` bytes at `address` to `value`.
    kRead,      // Reads `bytes` bytes at `address`. Each reply is {"bytes": N} followed by N raw bytes.
    kCall,      // Calls the solver with index `value` on `arguments`. The reply is a CallReport.
  };
  Kind kind = kReset;
  std::uint64_t address = 0;
  std::size_t bytes = 0;
  std::uint64_t value = 0;
  std::string name;
  std::vector<bench::Argument> arguments;
  CallOptions options;
};

struct CallReport {
  bench::Timing timing;
  bool launch_aborted = false;          // The emulator aborted a launch, so the outputs are undefined.
  std::uint64_t instruction_count = 0;  // The emulated warp instructions, plus a fixed number for each launch.
  double host_seconds = 0;              // The part of the call's time that counts toward the time limit.
  bench::CounterTotals totals;
  std::vector<bench::LineCounts> lines;
  std::uint64_t launch_count = 0;  // The emulated launches since the runner started.
};

// The runner may send these messages at any time:
//   {"finding": FINDING}
//   {"source_line": LOCATION, "text": TEXT}, before the first message that refers to a line of a header
//   {"launch_trace": N}, followed by N bytes that view::start_tracing has produced
//   {"final_finding": FINDING}, after which it exits
//   {"instruction_limit": true}, after which it terminates
//   {"last_location": FINDING}, of which only the lines and locations are set, when it terminates abnormally

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunnerConfig, step, compute_capability, gxx, nvcc, nvcc_host, cuda_prefix,
                                   header_root, forbidden_libraries, include_directories, display_paths, sandboxed,
                                   guarded, l2_bytes, core_count, time_limit_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallOptions, checks_all, counts_accesses, instruction_limit, traces_launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command, kind, address, bytes, value, name, arguments, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallReport, timing, launch_aborted, instruction_count, host_seconds, totals, lines,
                                   launch_count)

}  // namespace checker
