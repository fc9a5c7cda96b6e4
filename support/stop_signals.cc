#include "support/stop_signals.h"

namespace process {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

}  // namespace

void defer_stop_signals() {
  for (const int signal_number : kStopSignals) {
    const sighandler_t previous_handler =
        std::signal(signal_number, [](int received_signal) { pending_signal = received_signal; });
    // Restores SIG_IGN for SIGHUP, so that it remains ignored under nohup.
    if (previous_handler == SIG_IGN && signal_number == SIGHUP) std::signal(signal_number, SIG_IGN);
  }
}

ScopedStopSignalDeferral::ScopedStopSignalDeferral() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) sigaction(kStopSignals[i], nullptr, &previous_actions_[i]);
  defer_stop_signals();
}

ScopedStopSignalDeferral::~ScopedStopSignalDeferral() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) sigaction(kStopSignals[i], &previous_actions_[i], nullptr);
}

void throw_if_stopped() {
  if (pending_signal == 0) return;
  const int signal = pending_signal;
  pending_signal = 0;  // Clears the signal, so that cleanup code can run a child process without a second exception.
  throw Stopped{signal};
}

}  // namespace process
