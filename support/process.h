// Runs a child process under resource limits and captures its output.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace process {

using Clock = std::chrono::steady_clock;

// Each limit applies to the total of the child and all its descendants.
struct Limits {
  // The CPU time limit, which is independent of the system load. Time spent blocked is limited separately, to four
  // times `cpu_seconds`.
  unsigned cpu_seconds;
  std::size_t memory_bytes;  // Resident set size. CUDA and the emulator reserve far more virtual memory.
  std::size_t output_bytes;
  std::size_t threads = 256;
  Clock::time_point deadline = Clock::time_point::max();
  unsigned extra_cpu_seconds = 0;  // Added to the CPU time limit, for a child that enforces `cpu_seconds` itself.
};

// Effectively disables the limits, for a trusted program that may take arbitrarily long.
inline constexpr Limits kNoLimits{
    .cpu_seconds = 1U << 28, .memory_bytes = SIZE_MAX, .output_bytes = std::size_t{1} << 30, .threads = SIZE_MAX};

enum class ExceededLimit : std::uint8_t { kNone, kTime, kDeadline, kMemory, kOutput, kThreads };

struct Result {
  int wait_status = 0;
  ExceededLimit exceeded_limit = ExceededLimit::kNone;
  std::string output;  // Standard output and standard error, interleaved.

  [[nodiscard]] bool succeeded() const { return wait_status == 0 && exceeded_limit == ExceededLimit::kNone; }

  // Whether an external signal terminated the child: from a user, a batch scheduler or the out-of-memory killer.
  [[nodiscard]] bool was_killed() const;
};

// A forked process that runs `body` under `limits`, with /dev/null as its standard input, and exits when `body`
// returns. At the CPU time limit it receives SIGXCPU, and has two more seconds to report its source location.
class Child {
 public:
  Child(const std::function<void()>& body, const Limits& limits);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { terminate(); }

  // Waits until poll() reports one of `events` on `descriptor`. Returns false if the child exits or exceeds a limit
  // first.
  bool wait_for_events(int descriptor, short events);

  // Waits until the child exits or exceeds a limit, then terminates its descendants and returns the result.
  const Result& finish();

  // Kills the child and all its descendants, and returns the result.
  const Result& terminate();

 private:
  bool read_output();
  [[nodiscard]] ExceededLimit check_limits();

  Limits limits_;
  pid_t pid_ = 0;
  int output_descriptor_ = -1;
  Result result_;
  double cpu_seconds_ = 0;
  bool is_runnable_ = true;
  Clock::duration blocked_time_{};  // Time for which the child was blocked while this process waited for it.
  Clock::time_point next_check_time_;
};

// Replaces this process with `command`, whose first element is searched for in PATH. Exits with status 127 on failure.
[[noreturn]] void exec_command(const std::vector<std::string>& command);

// Runs `body` or `command` in a Child under `limits`, and waits for the result.
Result run(const std::function<void()>& body, const Limits& limits);
Result run(const std::vector<std::string>& command, const Limits& limits);

// Runs the trusted `command` without limits. Its standard output and standard error go to this process's standard
// error.
Result run_with_visible_output(const std::vector<std::string>& command);

// Returns a phrase that describes how a child terminated, such as "crashed: Segmentation fault".
std::string describe_termination(int wait_status);
std::string describe_termination(const Result& result, const Limits& limits);

}  // namespace process
