// Converts SIGINT, SIGTERM and SIGHUP into an exception, so that destructors terminate child processes and remove
// temporary files.
#pragma once

#include <array>
#include <csignal>

namespace process {

inline constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

// Does not derive from std::exception, so that error handlers do not catch it and continue.
struct Stopped {
  int signal;
};

// Installs handlers that only record a stop signal. Every loop that waits must then call throw_if_stopped().
void defer_stop_signals();

// Calls defer_stop_signals, and restores the previous handlers at the end of its lifetime.
class ScopedStopSignalDeferral {
 public:
  ScopedStopSignalDeferral();
  ScopedStopSignalDeferral(const ScopedStopSignalDeferral&) = delete;
  ScopedStopSignalDeferral& operator=(const ScopedStopSignalDeferral&) = delete;
  ~ScopedStopSignalDeferral();

 private:
  std::array<struct sigaction, kStopSignals.size()> previous_actions_{};
};

// Throws Stopped if a signal is pending, and clears that signal.
void throw_if_stopped();

}  // namespace process
