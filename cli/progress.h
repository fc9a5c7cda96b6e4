#pragma once

#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <string>

#include "bench/harness/job.h"

namespace cli {

// Prints the current job to standard error: on a terminal as one line that is redrawn, and otherwise once per case.
class Progress {
 public:
  explicit Progress(std::size_t job_count) : job_count_(job_count) {}

  void show_next_job(const bench::Job& job) {
    const reports::RowKey key = job.key();
    const std::string line =
        '[' + std::to_string(++started_count_) + '/' + std::to_string(job_count_) + "] " + key.name();
    if (is_terminal_) {
      std::cerr << kEraseLine << line << std::flush;
    } else if (!key.is_same_case(previous_key_)) {
      std::cerr << line << '\n';
    }
    previous_key_ = key;
  }

  void clear_line() const {
    if (is_terminal_) std::cerr << kEraseLine << std::flush;
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";

  std::size_t job_count_;
  std::size_t started_count_ = 0;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  reports::RowKey previous_key_;
};

}  // namespace cli
