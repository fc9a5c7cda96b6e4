// Reports a crash or a timeout of the program with the source line that it was executing.
#pragma once

namespace executor {

// Installs handlers that pass a fault in protected memory to the emulator, and report any other fault as a crash.
void install_crash_handlers();

// Starts a thread that reports a timeout and exits the process after `time_limit_seconds` of wall-clock time.
void start_time_limit(unsigned time_limit_seconds);

// Aborts the running launch if the time limit has passed. Settings::report_progress must call it.
void abort_launch_if_timed_out();

// Reports the timeout and exits the process if the time limit has aborted a launch, whose results are undefined.
void exit_if_launch_timed_out();

}  // namespace executor
