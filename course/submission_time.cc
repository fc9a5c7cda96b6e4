#include "course/submission_time.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <array>
#include <regex>

#include "reports/store/timestamp.h"

namespace course {
namespace {

// std::regex recurses once for each character that a repetition matches.
constexpr std::size_t kMaxTimeTextBytes = 255;

}  // namespace

SubmissionTime make_local_time(int year, int month, int day, int hour, int minute) {
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok() || hour > 23 || minute > 59) return {};
  return LocalTime(std::chrono::local_days(date) + std::chrono::hours(hour) + std::chrono::minutes(minute));
}

SubmissionTime parse_displayed_time(const std::string& text) {
  static constexpr std::array<std::string_view, 12> kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                                            "jul", "aug", "sep", "oct", "nov", "dec"};
  static const std::regex kPattern(R"((?:[a-z]+day, )?(?:(\d\d?) )?([a-z]{3})[a-z.]*(?: +(\d\d?))?,? (\d{4}),? +)"
                                   R"((\d\d?)[:_]?(\d\d)(?:[^a-z\d]*([ap])\.?m\.?)?)");
  if (text.size() > kMaxTimeTextBytes) return {};
  const std::string lowercase_text = boost::to_lower_copy(text);
  std::smatch groups;
  if (!std::regex_match(lowercase_text, groups, kPattern) || groups[1].matched == groups[3].matched) return {};
  const auto month = static_cast<int>(std::ranges::find(kMonths, groups.str(2)) - kMonths.begin()) + 1;
  int hour = std::stoi(groups[5]);
  if (groups[7].matched) hour = hour % 12 + (groups[7] == "p" ? 12 : 0);
  return make_local_time(std::stoi(groups[4]), month, std::stoi(groups.str(1) + groups.str(3)), hour,
                         std::stoi(groups[6]));
}

SubmissionTime parse_utc_time(const std::string& text) {
  static const std::regex kPattern(R"(([-\d]{10}[T ][:\d]{8})(?:\.\d+)? ?(?:Z|UTC|([-+]\d\d:?\d\d)))");
  std::smatch groups;
  if (text.size() > kMaxTimeTextBytes || !std::regex_match(text, groups, kPattern)) return {};
  const std::optional<reports::Timestamp> timestamp = reports::parse_timestamp(groups.str(1) + groups.str(2));
  if (!timestamp) return {};
  return std::chrono::floor<std::chrono::minutes>(*timestamp);
}

}  // namespace course
