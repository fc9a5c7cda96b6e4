// What an export states about the time of a submission. Lateness is counted in whole minutes, because several exports
// omit the seconds.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <variant>

namespace course {

using UtcTime = std::chrono::sys_time<std::chrono::minutes>;
using LocalTime = std::chrono::local_time<std::chrono::minutes>;  // In the time zone of the course.

// Canvas states only on which side of its due date a submission is.
enum class LateFlag : std::uint8_t { kOnTime, kLate };

// Holds std::monostate if the time is unknown.
using SubmissionTime = std::variant<std::monostate, LateFlag, LocalTime, UtcTime>;

// Returns the LocalTime with these fields, or an unknown time if they are out of range.
SubmissionTime make_local_time(int year, int month, int day, int hour, int minute);

// Parses a LocalTime as Brightspace and Moodle display it in English, such as "Jan 2, 2027 1030 AM" or
// "Saturday, 2 January 2027, 10:30". Returns an unknown time for any other `text`.
SubmissionTime parse_displayed_time(const std::string& text);

// Parses a UtcTime such as "2027-01-02T10:30:00.5-08:00" or "2027-01-02 18:30:00 Z". Returns an unknown time for any
// other `text`, including one without a UTC offset.
SubmissionTime parse_utc_time(const std::string& text);

}  // namespace course
