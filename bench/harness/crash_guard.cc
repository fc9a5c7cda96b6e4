#include "bench/harness/crash_guard.h"

#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <string_view>
#include <tuple>
#include <utility>

namespace bench {
namespace {

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};

thread_local sigjmp_buf* recovery_point = nullptr;
const std::byte* volatile crash_address = nullptr;

void handle_crash_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (recovery_point == nullptr) {
    constexpr std::string_view kMessage =
        "primlab: the oracle or a distribution of the problem crashed on a worker thread\n";
    std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(2);
  }
  crash_address = signal == SIGSEGV ? static_cast<const std::byte*>(info->si_addr) : nullptr;
  siglongjmp(*recovery_point, signal);
}

void set_cpu_timer(unsigned seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

// Installs the handlers during its lifetime. They run on an alternate stack, so that they survive a stack overflow.
class ScopedCrashHandlers {
 public:
  ScopedCrashHandlers(sigjmp_buf& point, unsigned timeout_seconds)
      : previous_point_(std::exchange(recovery_point, &point)), has_timer_(timeout_seconds != 0) {
    static std::array<std::byte, std::size_t{1} << 16> alternate_stack;
    const stack_t stack{.ss_sp = alternate_stack.data(), .ss_size = alternate_stack.size()};
    sigaltstack(&stack, &previous_stack_);
    struct sigaction action = {};
    action.sa_sigaction = handle_crash_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (std::size_t i = 0; i < kCrashSignals.size(); ++i) sigaction(kCrashSignals[i], &action, &previous_actions_[i]);
    if (has_timer_) set_cpu_timer(timeout_seconds);
  }
  ScopedCrashHandlers(const ScopedCrashHandlers&) = delete;
  ScopedCrashHandlers& operator=(const ScopedCrashHandlers&) = delete;

  ~ScopedCrashHandlers() {
    if (has_timer_) set_cpu_timer(0);
    for (std::size_t i = 0; i < kCrashSignals.size(); ++i) sigaction(kCrashSignals[i], &previous_actions_[i], nullptr);
    sigaltstack(&previous_stack_, nullptr);
    recovery_point = previous_point_;
  }

 private:
  sigjmp_buf* previous_point_;
  bool has_timer_;
  stack_t previous_stack_{};
  std::array<struct sigaction, kCrashSignals.size()> previous_actions_{};
};

}  // namespace

std::optional<Crash> catch_crash(const std::function<void()>& function, unsigned timeout_seconds) {
  sigjmp_buf point;
  const ScopedCrashHandlers handlers(point, timeout_seconds);
  switch (sigsetjmp(point, 1)) {
    case 0:
      function();
      return std::nullopt;
    case SIGFPE:
      return Crash{"divides an integer by zero"};
    case SIGABRT:
      return Crash{"aborts, for example in a failed assert"};
    case SIGILL:
      return Crash{"executes an illegal instruction, as a function that lacks a return statement does"};
    case SIGVTALRM:
      return Crash{fmt::format("does not return within {} s", timeout_seconds)};
    default:
      return Crash{"crashes on an invalid pointer or a stack overflow", crash_address};
  }
}

}  // namespace bench
