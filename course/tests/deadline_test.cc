#include "course/deadline.h"

#include <array>
#include <cstdlib>
#include <ctime>
#include <random>

#include "course/tests/fixture.h"
#include "support/errors.h"

namespace course {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class LateRules : public CourseTest {
 protected:
  Course parse_timed_course(const std::string& keys, const std::string& time_zone = "America/New_York") {
    return parse_course("exercise = [{ name = 'sum' }]\ntime_zone = '" + time_zone + "'\n" + keys);
  }

  Lateness compute(const std::string& keys, const std::vector<SubmissionTime>& upload_times,
                   const std::vector<SubmissionTime>& extensions = {}) {
    return compute_lateness(parse_timed_course(keys).deadline.value(), upload_times, extensions);
  }

  const std::string daily_policy = "due = 2027-02-05\nlate = { percent_per_day = 10, max_days = 3 }";
};

TEST_F(LateRules, CountsStartedDaysFromTheEndOfTheDueMinute) {
  for (const auto& [time, expected_percent] : {std::pair{"2027-02-06T04:59:59.9Z", 0},
                                               {"2027-02-05T21:00:00-08:00", 10},
                                               {"2027-02-07 04:59:00.123456789 Z", 10},
                                               {"2027-02-07 06:00:00 +0100", 20},
                                               {"2027-02-08T23:59:00-05:00", 30},
                                               {"2027-02-09T00:00:00-05:00", 100}}) {
    EXPECT_EQ(compute(daily_policy, {parse_utc_time(time)}).deduction_percent, expected_percent) << time;
  }
  const std::string grace_policy = "due = 2027-02-05T17:00:00\nlate = { percent = 25, grace_minutes = 15 }";
  EXPECT_EQ(compute(grace_policy, {make_local_time(2027, 2, 5, 17, 15)}).deduction_percent, 0);
  EXPECT_EQ(compute(grace_policy, {make_local_time(2027, 2, 5, 17, 16)}).deduction_percent, 25);
}

TEST_F(LateRules, ALateDayEndsAtTheSameLocalTimeAcrossDaylightSavingChanges) {
  EXPECT_EQ(compute("due = 2027-03-13", {parse_utc_time("2027-03-15T00:30:00-04:00")}).day_count, 2);
  EXPECT_EQ(compute("due = 2027-11-06", {parse_utc_time("2027-11-07T23:30:00-05:00")}).day_count, 1);
}

TEST_F(LateRules, DueDatesAgreeWithTheCLibraryInEveryHemisphere) {
  std::mt19937 random_engine(1);
  for (const char* time_zone : {"America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kolkata"}) {
    setenv("TZ", time_zone, 1);
    tzset();
    for (int iteration = 0; iteration < 20; ++iteration) {
      std::tm date{
          .tm_hour = 12, .tm_mday = 1 + static_cast<int>(random_engine() % 365), .tm_year = 127, .tm_isdst = -1};
      const std::time_t expected_time = std::mktime(&date);
      std::array<char, 64> key{};
      std::strftime(key.data(), key.size(), "due = %FT%T", &date);
      const UtcTime due = parse_timed_course(key.data(), time_zone).deadline.value().due;
      EXPECT_EQ(std::chrono::system_clock::to_time_t(due), expected_time) << time_zone << key.data();
    }
  }
  unsetenv("TZ");
  tzset();
}

TEST_F(LateRules, DecidesADeductionOnlyIfEveryPossibleTimeGivesTheSameOne) {
  const std::string flat_policy = "due = 2027-02-05\nlate.percent = 20";
  const SubmissionTime extension = make_local_time(2027, 2, 8, 12, 0);
  EXPECT_EQ(compute(flat_policy, {LateFlag::kLate}).deduction_percent, 20);
  EXPECT_EQ(compute(daily_policy, {LateFlag::kOnTime}).deduction_percent, 0);
  EXPECT_EQ(compute("due = 2027-02-05", {SubmissionTime()}).deduction_percent, 0);
  EXPECT_EQ(compute(daily_policy, {extension}, {extension}).deduction_percent, 0);

  const std::string repeated_hour_policy = "due = 2027-11-07T01:45:00-04:00\nlate.percent = 20";
  for (const Lateness& lateness : {
           compute(daily_policy, {LateFlag::kLate}),
           compute(flat_policy, {LateFlag::kLate}, {extension}),
           compute(flat_policy, {SubmissionTime()}),
           compute(flat_policy, {extension}, {SubmissionTime()}),
           compute(flat_policy, {parse_utc_time("2027-02-01T10:00:00")}),
           compute(flat_policy, {parse_displayed_time("Freitag, 5. Februar 2027, 10:00")}),
           compute(flat_policy, {parse_displayed_time("Feb 30, 2027 1030 AM")}),
           compute(flat_policy, {make_local_time(2027, 3, 14, 2, 30)}),
           compute(repeated_hour_policy, {make_local_time(2027, 11, 7, 1, 30)}),
           compute(daily_policy, {make_local_time(2027, 2, 1, 9, 0), make_local_time(2027, 3, 1, 9, 0)}),
       }) {
    EXPECT_EQ(lateness.deduction_percent, std::nullopt) << lateness.explanation;
  }
}

TEST_F(LateRules, StudentCopyOmitsExtensionsAndSubmissionTimes) {
  const Course course = parse_timed_course(daily_policy + "\nextensions.ada = 2027-02-08\nsubmitted.bob = 2027-02-01");
  EXPECT_THAT(course.toml_without_seed, Not(::testing::ContainsRegex("ada|bob")));
  EXPECT_EQ(parse_course(course.toml_without_seed).deadline.value().to_text(), course.deadline.value().to_text());
  EXPECT_EQ(parse_course(course.toml_with_seed).deadline.value().extensions, course.deadline.value().extensions);
}

TEST_F(LateRules, ReportsInvalidKeys) {
  for (const auto& [keys, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {"due = '2027-02-05'", ":3: due must be a date without quotes"},
           {"due = 2027-03-14T02:30:00", "skip or repeat the time of due"},
           {"late.percent = 10", "late needs a due date"},
           {"due = 2027-02-05\nlate = 10", "write late as a table"},
           {"due = 2027-02-05\nlate.max_days = 1.5", "max_days must be an integer"},
           {"due = 2027-02-05\nlate.percent_a_day = 1", "did you mean 'percent_per_day'?"},
           {"due = 2027-02-05\nextensions.ada = 3", "\"ada\" must be a date"}}) {
    EXPECT_THAT([&] { parse_timed_course(keys); },
                ::testing::ThrowsMessage<support::UsageError>(HasSubstr(expected_message)));
  }
  EXPECT_THAT([&] { parse_timed_course("due = 2027-02-05", "Eastern"); },
              ::testing::ThrowsMessage<support::UsageError>(HasSubstr("unknown time_zone \"Eastern\"")));
  EXPECT_THAT([&] { parse_course("due = 2027-02-05"); },
              ::testing::ThrowsMessage<support::UsageError>(HasSubstr("due needs a time zone")));
}

}  // namespace
}  // namespace course
