// The due date and the late policy of an assignment.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "course/submission_time.h"

namespace course {

// The deductions are percentages of the points that the student has earned. The default policy deducts nothing.
struct LatePolicy {
  double percent = 0;  // Deducted once.
  double percent_per_day = 0;
  std::optional<int> max_days;  // A submission that is later than this earns nothing.
  std::chrono::minutes grace_period{0};
};

struct Deadline {
  UtcTime due;
  const std::chrono::time_zone* time_zone = nullptr;
  LatePolicy policy;

  // The instructor's entries, keyed by a student's name, ID or email address.
  std::map<std::string, UtcTime> extensions;
  std::map<std::string, UtcTime> submission_times;

  // Formats the due date and the policy as sentences for students.
  [[nodiscard]] std::string to_text() const;
};

struct Lateness {
  bool is_late = false;                         // True only if the export establishes it.
  std::optional<int> day_count;                 // Nullopt if it is unknown.
  std::optional<double> deduction_percent = 0;  // Nullopt if it depends on something that the export does not state.
  std::string explanation;                      // Sentences for the feedback, or empty if there is nothing to explain.
};

// Returns the lateness of the latest of `upload_times`, relative to the latest of `extensions` and the due date. A day
// ends at the local time of the due date, so it has 23 or 25 hours when daylight saving time starts or ends.
Lateness compute_lateness(const Deadline& deadline, std::span<const SubmissionTime> upload_times,
                          std::span<const SubmissionTime> extensions);

// Returns true if one of `extensions` may end after `time`.
bool is_extended_past(const Deadline& deadline, std::span<const SubmissionTime> extensions, UtcTime time);

}  // namespace course
