#include "executor/startup/signals.h"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "emulator/emulator.h"
#include "executor/program_findings.h"
#include "executor/startup/reporter.h"

namespace executor {
namespace {

// The time limit in seconds once it has passed, and 0 until then.
std::atomic<unsigned> exceeded_limit_seconds = 0;

[[noreturn]] void exit_at_site(checker::Finding finding, emulator::Site site) {
  finding.add_location(Reporter::get().resolve_location(site));
  Reporter::get().exit_with_finding(std::move(finding));
}

void handle_fatal_signal(int signal_number, siginfo_t* info, void* context) {
  if (signal_number == SIGSEGV && emulator::handle_host_fault(info->si_addr, context)) return;
  exit_if_launch_timed_out();
  // The rest is not async-signal-safe, but the process is terminating, and this alarm ends it if it deadlocks.
  std::signal(SIGALRM, SIG_DFL);
  alarm(3);
  const bool is_timeout = signal_number == SIGXCPU && exceeded_limit_seconds != 0;
  exit_at_site(is_timeout ? make_timeout_finding(exceeded_limit_seconds) : make_crash_finding(signal_number),
               emulator::capture_host_site());
}

void install_handler(int signal_number) {
  struct sigaction action = {};
  action.sa_sigaction = handle_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(signal_number, &action, nullptr);
}

}  // namespace

void install_crash_handlers() {
  static std::array<std::byte, 8 << 20> handler_stack;  // The signal may be caused by a stack overflow.
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal_number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) install_handler(signal_number);
}

void start_time_limit(unsigned time_limit_seconds) {
  std::thread([time_limit_seconds, main_thread = pthread_self()] {
    std::this_thread::sleep_for(std::chrono::seconds(time_limit_seconds));
    exceeded_limit_seconds = time_limit_seconds;
    // A running launch aborts within this period, and gives its device line. Otherwise the host code gives its line.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (std::chrono::steady_clock::now() < deadline) {
      exit_if_launch_timed_out();
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    install_handler(SIGXCPU);
    pthread_kill(main_thread, SIGXCPU);
  }).detach();
}

void abort_launch_if_timed_out() {
  if (exceeded_limit_seconds != 0) emulator::get_settings().instruction_limit = 0;
}

void exit_if_launch_timed_out() {
  const emulator::Site site = std::atomic_ref(emulator::get_statistics().limit_site);
  if (site != 0) exit_at_site(make_timeout_finding(exceeded_limit_seconds), site);
}

}  // namespace executor
