#include "course/deadline.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace course {
namespace {

constexpr int kUnboundedDayCount = std::numeric_limits<int>::max();

// The closed interval in which an event is known to lie.
struct TimeInterval {
  UtcTime earliest = UtcTime::min();
  UtcTime latest = UtcTime::max();
};

TimeInterval resolve_time(const Deadline& deadline, const SubmissionTime& time) {
  using std::chrono::minutes;
  if (const auto* utc_time = std::get_if<UtcTime>(&time)) return {*utc_time, *utc_time};
  if (const auto* flag = std::get_if<LateFlag>(&time)) {
    return *flag == LateFlag::kLate ? TimeInterval{.earliest = deadline.due + minutes(1)}
                                    : TimeInterval{.latest = deadline.due};
  }
  const auto* local_time = std::get_if<LocalTime>(&time);
  // A time that the clocks skip must be in another time zone than the course's.
  if (local_time == nullptr ||
      deadline.time_zone->get_info(*local_time).result == std::chrono::local_info::nonexistent) {
    return {};
  }
  return {std::chrono::floor<minutes>(deadline.time_zone->to_sys(*local_time, std::chrono::choose::earliest)),
          std::chrono::floor<minutes>(deadline.time_zone->to_sys(*local_time, std::chrono::choose::latest))};
}

// Returns the interval of the maximum of `lower_bound` and `times`.
TimeInterval resolve_latest_time(const Deadline& deadline, std::span<const SubmissionTime> times, UtcTime lower_bound) {
  TimeInterval maximum{lower_bound, lower_bound};
  for (const SubmissionTime& time : times) {
    const TimeInterval interval = resolve_time(deadline, time);
    maximum = {std::max(maximum.earliest, interval.earliest), std::max(maximum.latest, interval.latest)};
  }
  return maximum;
}

int count_late_days(const Deadline& deadline, UtcTime time, UtcTime due) {
  if (time <= due) return 0;
  if (time == UtcTime::max()) return kUnboundedDayCount;
  time -= deadline.policy.grace_period;
  if (time <= due) return 0;
  const auto delay = deadline.time_zone->to_local(time) - deadline.time_zone->to_local(due);
  return std::max(1, static_cast<int>(std::chrono::ceil<std::chrono::days>(delay).count()));
}

double compute_deduction_percent(const LatePolicy& policy, int day_count) {
  if (day_count == 0) return 0;
  if (day_count > policy.max_days.value_or(kUnboundedDayCount)) return 100;
  return std::min(100.0, policy.percent + policy.percent_per_day * day_count);
}

std::string format_local_time(const Deadline& deadline, UtcTime time) {
  const std::chrono::sys_info zone = deadline.time_zone->get_info(time);
  return fmt::format("{:%F %R} {}", time + zone.offset, zone.abbrev);
}

std::string describe_times(const Deadline& deadline, const TimeInterval& submitted, const TimeInterval& due) {
  const auto format_interval = [&](const TimeInterval& interval) -> std::string {
    if (interval.earliest == interval.latest) return format_local_time(deadline, interval.earliest);
    if (interval.earliest == UtcTime::min()) return "at a time that the export does not state";
    if (interval.latest == UtcTime::max()) return format_local_time(deadline, interval.earliest) + " or later";
    return format_local_time(deadline, interval.earliest) + " or " + format_local_time(deadline, interval.latest);
  };
  return fmt::format("Submitted {}; due {}{}.", format_interval(submitted), format_interval(due),
                     due.latest > deadline.due ? ", with an extension" : "");
}

}  // namespace

std::string Deadline::to_text() const {
  std::string text = fmt::format("The assignment is due {}.", format_local_time(*this, due));
  if (policy.grace_period.count() > 0) text += fmt::format(" The grace period is {}.", policy.grace_period);
  if (policy.percent > 0) text += fmt::format(" A late submission loses {:g}% of its points.", policy.percent);
  if (policy.percent_per_day > 0) {
    text += fmt::format(" Each late day, or part of one, costs {:g}% of the earned points.", policy.percent_per_day);
  }
  if (policy.max_days) text += fmt::format(" A submission earns nothing from late day {} on.", *policy.max_days + 1);
  return text;
}

Lateness compute_lateness(const Deadline& deadline, std::span<const SubmissionTime> upload_times,
                          std::span<const SubmissionTime> extensions) {
  if (upload_times.empty()) return {};
  const TimeInterval submitted = resolve_latest_time(deadline, upload_times, UtcTime::min());
  const TimeInterval due = resolve_latest_time(deadline, extensions, deadline.due);
  const int min_day_count = count_late_days(deadline, submitted.earliest, due.latest);
  const int max_day_count = count_late_days(deadline, submitted.latest, due.earliest);
  if (max_day_count == 0) return {.day_count = 0};

  Lateness lateness{.is_late = min_day_count > 0,
                    .deduction_percent = compute_deduction_percent(deadline.policy, min_day_count),
                    .explanation = describe_times(deadline, submitted, due)};
  if (min_day_count == max_day_count) lateness.day_count = min_day_count;
  const auto would_earn_points = [&](const SubmissionTime& time) {
    const int day_count = count_late_days(deadline, resolve_time(deadline, time).earliest, due.latest);
    return compute_deduction_percent(deadline.policy, day_count) < 100;
  };
  if (lateness.deduction_percent != compute_deduction_percent(deadline.policy, max_day_count)) {
    lateness.deduction_percent.reset();
  } else if (lateness.deduction_percent == 100 && std::ranges::any_of(upload_times, would_earn_points)) {
    lateness.deduction_percent.reset();
    lateness.explanation += " That attempt is too late to earn points, but an earlier one is not.";
  }
  return lateness;
}

bool is_extended_past(const Deadline& deadline, std::span<const SubmissionTime> extensions, UtcTime time) {
  return resolve_latest_time(deadline, extensions, deadline.due).latest > std::max(time, deadline.due);
}

}  // namespace course
