#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>

#include "support/process_tree.h"
#include "support/stop_signals.h"

namespace process {
namespace {

constexpr unsigned kGraceSeconds = 2;
constexpr std::chrono::milliseconds kCheckInterval{20};

unsigned get_max_cpu_seconds(const Limits& limits) { return limits.cpu_seconds + limits.extra_cpu_seconds; }

[[noreturn]] void run_child_body(const std::function<void()>& body, const Limits& limits,
                                 int output_descriptor) noexcept {
  setpgid(0, 0);  // In its own process group the child does not receive Ctrl-C; the parent terminates it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ofstream("/proc/self/oom_score_adj") << 1000;  // Makes the out-of-memory killer select the child first.
  const rlimit cpu_limit{get_max_cpu_seconds(limits), get_max_cpu_seconds(limits) + kGraceSeconds};
  const rlimit core_dump_limit{0, 0};
  setrlimit(RLIMIT_CPU, &cpu_limit);
  setrlimit(RLIMIT_CORE, &core_dump_limit);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output_descriptor, STDOUT_FILENO);
  dup2(output_descriptor, STDERR_FILENO);
  body();
  std::fflush(nullptr);
  _exit(0);
}

bool has_exited(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

// Returns the signal that terminated the process, or 0. A shell or a sandbox reports its own child's signal as exit
// status 128 + signal.
int get_termination_signal(int wait_status) {
  if (WIFSIGNALED(wait_status)) return WTERMSIG(wait_status);
  const int signal_number = WEXITSTATUS(wait_status) - 128;
  return signal_number > 0 && signal_number <= SIGSYS ? signal_number : 0;
}

}  // namespace

bool Result::was_killed() const {
  const int signal = get_termination_signal(wait_status);
  return exceeded_limit == ExceededLimit::kNone && (signal == SIGKILL || std::ranges::contains(kStopSignals, signal));
}

Child::Child(const std::function<void()>& body, const Limits& limits) : limits_(limits) {
  std::array<int, 2> pipe_descriptors{};
  std::fflush(nullptr);
  pid_ = pipe2(pipe_descriptors.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ == 0) run_child_body(body, limits, pipe_descriptors[1]);
  close(pipe_descriptors[1]);
  output_descriptor_ = pipe_descriptors[0];
}

bool Child::wait_for_events(int descriptor, short events) {
  while (pid_ != 0 && result_.exceeded_limit == ExceededLimit::kNone) {
    throw_if_stopped();
    const Clock::time_point start = Clock::now();
    const bool child_exited = has_exited(pid_);
    std::array<pollfd, 2> poll_descriptors{
        {{.fd = output_descriptor_, .events = POLLIN}, {.fd = descriptor, .events = events}}};
    // Uses a shorter poll timeout after the child has closed its output, because it is then probably exiting.
    const auto poll_timeout_ms = output_descriptor_ < 0 ? 1 : kCheckInterval.count();
    poll(poll_descriptors.data(), poll_descriptors.size(), child_exited ? 0 : static_cast<int>(poll_timeout_ms));
    const bool received_output = poll_descriptors[0].revents != 0 && read_output();
    // A poll that exceeds kCheckInterval means that this process was suspended, so the excess is not counted as blocked
    // time.
    if (!is_runnable_) blocked_time_ += std::min<Clock::duration>(Clock::now() - start, kCheckInterval);
    result_.exceeded_limit = check_limits();
    if (poll_descriptors[1].revents != 0 && result_.exceeded_limit == ExceededLimit::kNone) return true;
    if (child_exited && !received_output) break;
  }
  return false;
}

bool Child::read_output() {
  std::array<char, 1 << 16> buffer;
  const ssize_t bytes = read(output_descriptor_, buffer.data(), buffer.size());
  if (bytes > 0) result_.output.append(buffer.data(), static_cast<std::size_t>(bytes));
  if (bytes == 0) close(std::exchange(output_descriptor_, -1));
  return bytes > 0;
}

ExceededLimit Child::check_limits() {
  const Clock::time_point now = Clock::now();
  if (result_.output.size() > limits_.output_bytes) return ExceededLimit::kOutput;
  if (blocked_time_ > 4 * std::chrono::seconds(limits_.cpu_seconds)) return ExceededLimit::kTime;
  if (now > limits_.deadline) return ExceededLimit::kDeadline;
  if (now < next_check_time_) return ExceededLimit::kNone;
  next_check_time_ = now + kCheckInterval;
  const ProcessTree tree = query_process_tree(pid_);
  is_runnable_ = tree.is_runnable;
  cpu_seconds_ = std::max(cpu_seconds_, tree.cpu_seconds);
  if (cpu_seconds_ > get_max_cpu_seconds(limits_) + kGraceSeconds) return ExceededLimit::kTime;
  if (tree.thread_count > limits_.threads) return ExceededLimit::kThreads;
  return tree.resident_bytes > limits_.memory_bytes ? ExceededLimit::kMemory : ExceededLimit::kNone;
}

const Result& Child::finish() {
  wait_for_events(-1, 0);
  return terminate();
}

const Result& Child::terminate() {
  if (pid_ == 0) return result_;
  for (const pid_t pid : query_process_tree(pid_).pids) kill(pid, SIGKILL);
  kill(-pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), &result_.wait_status, 0);
  close(output_descriptor_);
  if (get_termination_signal(result_.wait_status) == SIGXCPU || cpu_seconds_ >= get_max_cpu_seconds(limits_)) {
    result_.exceeded_limit = ExceededLimit::kTime;
  }
  return result_;
}

void exec_command(const std::vector<std::string>& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  execvp(argv[0], argv.data());
  std::perror(argv[0]);
  _exit(127);
}

Result run(const std::function<void()>& body, const Limits& limits) { return Child(body, limits).finish(); }

Result run(const std::vector<std::string>& command, const Limits& limits) {
  return run([&] { exec_command(command); }, limits);
}

Result run_with_visible_output(const std::vector<std::string>& command) {
  const int error_descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  Child child(
      [&] {
        fcntl(STDOUT_FILENO, F_DUPFD, 0);  // Keeps the output pipe open, because a closed one means an imminent exit.
        dup2(error_descriptor, STDOUT_FILENO);
        dup2(error_descriptor, STDERR_FILENO);
        exec_command(command);
      },
      kNoLimits);
  close(error_descriptor);
  return child.finish();
}

std::string describe_termination(int wait_status) {
  const int signal = get_termination_signal(wait_status);
  if (signal == 0) return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  if (signal == SIGKILL) return "was killed, most likely for lack of memory";
  return fmt::format("crashed: {}", strsignal(signal));
}

std::string describe_termination(const Result& result, const Limits& limits) {
  switch (result.exceeded_limit) {
    case ExceededLimit::kTime:
      return fmt::format("exceeded its time limit of {} s", limits.cpu_seconds);
    case ExceededLimit::kDeadline:
      return "exceeded the grading deadline";
    case ExceededLimit::kMemory:
      return fmt::format("used more than its {} MiB of memory", limits.memory_bytes >> 20);
    case ExceededLimit::kOutput:
      return fmt::format("printed more than {} MiB", limits.output_bytes >> 20);
    case ExceededLimit::kThreads:
      return fmt::format("started more than {} host threads", limits.threads);
    case ExceededLimit::kNone:
      break;
  }
  return describe_termination(result.wait_status);
}

}  // namespace process
