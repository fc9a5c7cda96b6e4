#include "checker/runner/watchdog.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <system_error>
#include <utility>

#include "checker/runner/serve.h"
#include "emulator/emulator.h"

namespace checker {
namespace {

// The instructions that take about as long to emulate as an empty launch.
constexpr std::uint64_t kInstructionsPerLaunch = 2000;
constexpr unsigned kSamplesPerSecond = 20;
constexpr unsigned kMaxReportSeconds = 10;

struct WatchdogState {
  std::function<Finding(emulator::Site)> locate_site;
  unsigned max_host_sample_count = 0;
  std::atomic<unsigned> host_sample_count = 0;
  std::atomic<bool> is_watching = false;
  std::atomic<bool> has_launch_progressed = false;
  std::atomic<std::uint64_t> max_instruction_count = emulator::kUnlimited;
  std::uint64_t sampled_instruction_count = 0;
} watchdog;

std::uint64_t count_instructions() {
  const emulator::Statistics& statistics = emulator::get_statistics();
  return statistics.instruction_count + kInstructionsPerLaunch * statistics.launch_count;
}

// Sends the location of `site`, or that of the host's stack if `site` is 0. This is not async-signal-safe, but the
// process is terminating, and the alarm ends it if it deadlocks. The finding then has no location.
void send_last_location(emulator::Site site) {
  watchdog.is_watching = false;
  alarm(kMaxReportSeconds);
  get_judge_channel().send_message(
      {{"last_location", watchdog.locate_site(site != 0 ? site : emulator::capture_host_site())}});
}

// A sample counts as host time unless the emulator has executed an instruction since the previous sample.
void take_sample(int /*signal_number*/) {
  if (!watchdog.is_watching) return;
  const std::uint64_t previous_count = std::exchange(watchdog.sampled_instruction_count, count_instructions());
  // Waits for one more sample, so that the emulator has aborted the launch and recorded its site.
  if (previous_count > watchdog.max_instruction_count) enforce_instruction_limit();
  if (watchdog.has_launch_progressed.exchange(false) || previous_count != watchdog.sampled_instruction_count) return;
  if (++watchdog.host_sample_count > watchdog.max_host_sample_count) std::raise(SIGXCPU);
}

void handle_fatal_signal(int signal_number, siginfo_t* info, void* context) {
  if (signal_number == SIGSEGV && emulator::handle_host_fault(info->si_addr, context)) return;
  std::signal(signal_number, SIG_DFL);
  enforce_instruction_limit();
  send_last_location(0);
  std::raise(signal_number);
}

void install_signal_handlers() {
  static std::array<std::byte, 1 << 20> handler_stack;  // The signal may be caused by a stack overflow.
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = handle_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal_number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU}) {
    sigaction(signal_number, &action, nullptr);
  }
  std::signal(SIGPROF, take_sample);
}

}  // namespace

void start_watchdog(unsigned time_limit_seconds, std::function<Finding(emulator::Site)> locate_site) {
  watchdog.locate_site = std::move(locate_site);
  watchdog.max_host_sample_count = time_limit_seconds * kSamplesPerSecond;
  emulator::get_settings().report_progress = [](auto... /*progress*/) { watchdog.has_launch_progressed = true; };
  install_signal_handlers();
  std::atexit(enforce_instruction_limit);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  constexpr timespec kPeriod{.tv_nsec = 1'000'000'000 / kSamplesPerSecond};
  const itimerspec schedule{kPeriod, kPeriod};
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0 || timer_settime(timer, 0, &schedule, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a CPU timer");
  }
}

void enforce_instruction_limit() {
  if (count_instructions() <= watchdog.max_instruction_count) return;
  watchdog.max_instruction_count = emulator::kUnlimited;
  get_judge_channel().send_message({{"instruction_limit", true}});
  send_last_location(emulator::get_statistics().limit_site);
  _exit(0);
}

Usage run_watched(const std::function<void()>& submitted_code, std::uint64_t instruction_limit) {
  const std::uint64_t start_instruction_count = count_instructions();
  const unsigned start_sample_count = watchdog.host_sample_count;
  emulator::get_settings().instruction_limit = emulator::get_statistics().instruction_count + instruction_limit;
  watchdog.max_instruction_count = start_instruction_count + instruction_limit;
  watchdog.is_watching = true;
  submitted_code();
  watchdog.is_watching = false;
  enforce_instruction_limit();
  return {count_instructions() - start_instruction_count,
          static_cast<double>(watchdog.host_sample_count - start_sample_count) / kSamplesPerSecond};
}

}  // namespace checker
