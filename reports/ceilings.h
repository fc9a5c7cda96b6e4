// The roofline model: the minimum time in which a processor can move a case's bytes and perform its arithmetic.
#pragma once

#include <algorithm>
#include <cstddef>

namespace reports {

inline constexpr double kMicrosecondsPerSecond = 1e6;

// The minimum work of any correct solution of one case.
struct Workload {
  std::size_t bytes_read = 0;
  std::size_t bytes_written = 0;
  std::size_t flop_count = 0;  // 0 if the problem does not declare it.

  [[nodiscard]] double total_bytes() const { return static_cast<double>(bytes_read + bytes_written); }
};

// Two lower bounds of a time, in seconds.
struct Roofline {
  double memory_seconds = 0;
  double arithmetic_seconds = 0;

  [[nodiscard]] bool is_compute_bound() const { return arithmetic_seconds > memory_seconds; }
  [[nodiscard]] double min_microseconds() const {
    return std::max(memory_seconds, arithmetic_seconds) * kMicrosecondsPerSecond;
  }
};

// The measured peak rates of a GPU. The bandwidths are in bytes per second.
struct Ceilings {
  double copy = 0;  // Counts both the bytes read and the bytes written.
  double read = 0;
  double write = 0;
  double fp32 = 0;  // Floating-point operations per second, or 0 if the rate was not measured.

  [[nodiscard]] Roofline compute_roofline(const Workload& workload) const {
    return {.memory_seconds =
                static_cast<double>(workload.bytes_read) / read + static_cast<double>(workload.bytes_written) / write,
            .arithmetic_seconds = fp32 > 0 ? static_cast<double>(workload.flop_count) / fp32 : 0};
  }
};

// One measured peak rate of a CPU, in bytes or in floating-point operations per second.
struct CpuCeiling {
  double one_core = 0;
  double all_cores = 0;  // At least `one_core`.
};

}  // namespace reports
