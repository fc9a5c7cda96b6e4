#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/gpu_info.h"
#include "bench/harness/problem.h"
#include "checker/isolation.h"
#include "checker/outcome.h"
#include "checker/submission.h"
#include "support/process.h"

namespace checker {

// The permissions of a submission. A course file can disable each permission.
struct Rules {
  bool thrust = true;           // Whether the submission may include Thrust and CUB.
  bool lib = true;              // Whether the submission may include the headers of lib/.
  bool allow_any_type = true;   // Whether `solve` may use any dtype that the problem supports.
  bool allow_host_work = true;  // Whether the submission may compute its result on the host.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rules, thrust, lib, allow_any_type, allow_host_work)

struct JudgeOptions {
  std::uint64_t seed = 1;
  unsigned time_limit_seconds = 20;  // The limit on the CPU time of host code, for all test cases together.
  process::Clock::time_point deadline = process::Clock::time_point::max();
  Rules rules;
  bool on_emulator = true;
  std::optional<bench::GpuInfo> gpu;
  bool guarded = true;                  // Surrounds GPU buffers with guard bands. If false, nothing is timed.
  bool times_lab_variants = true;       // Also times the problem's `kernel` and `prim` variants.
  std::filesystem::path gpu_lock_file;  // If not empty, this file is locked while the GPU is in use.
  unsigned core_count = 1;  // The cores that the compiler and the emulator may use. No finding depends on it.
  std::vector<std::filesystem::path> include_directories;  // They must be empty if the runner is sandboxed.
  std::vector<std::string> macros;                         // Each is NAME or NAME=VALUE.
  std::optional<std::size_t> size;                         // If set, only the case of this size and `input` is tested.
  std::string input;                                       // If not empty, only this input is tested.
  bench::Extents extents;                                  // If not empty, the shape of the case of `size`.
  bool traces_case = false;                                // Sets Outcome::trace. It needs `on_emulator`.
};

// Tests `submission` against `problem` on the emulator and then on the GPU, as `options` selects. The submission runs
// only in a child process, under `isolation`. Throws EnvironmentError on a system failure, such as a full disk, and
// UsageError if `options` has an invalid size, input, macro or include directory.
Outcome judge_submission(const bench::Problem& problem, const Submission& submission, const JudgeOptions& options,
                         const Isolation& isolation);

// Builds and loads a trivial file for `problem` under `isolation`, on the emulator and on `options.gpu` if it is set.
// Throws EnvironmentError on failure, so that a misconfigured system is not reported as a fault of every submission.
void require_working_judge(const bench::Problem& problem, const JudgeOptions& options, const Isolation& isolation);

}  // namespace checker
