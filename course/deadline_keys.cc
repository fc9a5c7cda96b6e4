#include "course/deadline_keys.h"

#include <stdexcept>

#include "course/toml_values.h"

namespace course {
namespace {

const std::chrono::time_zone* read_time_zone(const toml::table& document) {
  if (!document.contains("time_zone")) {
    throw_at_location(document.get("due")->source(), R"(due needs a time zone, such as time_zone = "Europe/Berlin")");
  }
  const auto name = read_value<std::string>(document, "time_zone", "a string", "");
  try {
    return std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw_at_location(document.get("time_zone")->source(),
                      fmt::format(R"(unknown time_zone {:?}; write an IANA name, such as "America/New_York")", name));
  }
}

// Converts `node`, the value of `key`, to UTC. A date without a time denotes the last minute of that day.
UtcTime read_time(const toml::node& node, std::string_view key, const std::chrono::time_zone& time_zone) {
  const toml::date_time* const date_time = node.is_date_time() ? &node.as_date_time()->get() : nullptr;
  if (date_time == nullptr && !node.is_date()) {
    throw_at_location(node.source(), fmt::format("{} must be a date without quotes, such as 2027-02-05 or "
                                                 "2027-02-05T17:00:00",
                                                 key));
  }
  const toml::date date = date_time != nullptr ? date_time->date : node.as_date()->get();
  const toml::time time = date_time != nullptr ? date_time->time : toml::time{23, 59, 0, 0};
  const auto local_time = std::get<LocalTime>(make_local_time(date.year, date.month, date.day, time.hour, time.minute));
  if (date_time != nullptr && date_time->offset) {
    return UtcTime(local_time.time_since_epoch() - std::chrono::minutes(date_time->offset->minutes));
  }
  if (time_zone.get_info(local_time).result != std::chrono::local_info::unique) {
    throw_at_location(node.source(), fmt::format("the clocks of {} skip or repeat the time of {}; append its UTC "
                                                 "offset, such as -05:00",
                                                 time_zone.name(), key));
  }
  return std::chrono::floor<std::chrono::minutes>(time_zone.to_sys(local_time));
}

// Returns the table `key` of `document`, or an empty table if there is no such key.
const toml::table& read_table(const toml::table& document, std::string_view key) {
  static const toml::table kEmptyTable;
  const toml::node* const node = document.get(key);
  if (node == nullptr) return kEmptyTable;
  if (!node->is_table()) throw_at_location(node->source(), fmt::format("write {0} as a table, [{0}]", key));
  return *node->as_table();
}

int read_count(const toml::table& table, std::string_view key, int max_value) {
  read_value<std::int64_t>(table, key, "an integer", 0);
  return static_cast<int>(read_number(table, key, 0, max_value, 0));
}

LatePolicy read_late_policy(const toml::table& table) {
  constexpr int kMaxLateDays = 366;
  constexpr int kMaxGraceMinutes = 7 * 24 * 60;
  require_known_keys(table, {"percent", "percent_per_day", "max_days", "grace_minutes"});
  LatePolicy policy{.percent = read_number(table, "percent", 0, 100, 0),
                    .percent_per_day = read_number(table, "percent_per_day", 0, 100, 0),
                    .grace_period = std::chrono::minutes(read_count(table, "grace_minutes", kMaxGraceMinutes))};
  if (table.contains("max_days")) policy.max_days = read_count(table, "max_days", kMaxLateDays);
  return policy;
}

std::map<std::string, UtcTime> read_student_times(const toml::table& table, const std::chrono::time_zone& time_zone) {
  std::map<std::string, UtcTime> times;
  for (const auto& [student, node] : table) {
    times.emplace(student.str(), read_time(node, fmt::format("{:?}", student.str()), time_zone));
  }
  return times;
}

}  // namespace

std::optional<Deadline> read_deadline(const toml::table& document) {
  if (!document.contains("due")) {
    for (const char* key : {"late", "extensions", "submitted"}) {
      if (document.contains(key)) {
        throw_at_location(document.get(key)->source(),
                          fmt::format("{} needs a due date, such as due = 2027-02-05", key));
      }
    }
    return std::nullopt;
  }
  const std::chrono::time_zone& time_zone = *read_time_zone(document);
  return Deadline{.due = read_time(*document.get("due"), "due", time_zone),
                  .time_zone = &time_zone,
                  .policy = read_late_policy(read_table(document, "late")),
                  .extensions = read_student_times(read_table(document, "extensions"), time_zone),
                  .submission_times = read_student_times(read_table(document, "submitted"), time_zone)};
}

}  // namespace course
