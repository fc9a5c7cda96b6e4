#include "reports/history/history.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "reports/history/change_points.h"
#include "reports/history/present.h"

namespace reports {
namespace {

using ::testing::_;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Returns the change points of a series of `point_count` timings with log-normal `noise`. The noise-free time of point
// i is 100 us multiplied by `get_relative_time(i)`.
std::vector<ChangePoint> simulate_changes(int point_count, double noise,
                                          const std::function<double(int)>& get_relative_time) {
  static std::mt19937 generator(1);
  std::vector<Timing> series;
  series.reserve(static_cast<std::size_t>(point_count));
  for (int i = 0; i < point_count; ++i) {
    series.push_back({100 * get_relative_time(i) * std::exp(noise * std::normal_distribution()(generator))});
  }
  std::vector<std::size_t> revision_boundaries(series.size() + 1);
  std::ranges::iota(revision_boundaries, 0);
  return find_change_points(series, revision_boundaries, {}, 0.05 / 10);
}

TEST(ChangePoints, LocatesAStepExactlyInASeriesOfAnyLength) {
  for (const int point_count : {2, 3, 5, 8, 30, 200, 2500}) {
    for (const int step_index : {1, point_count / 2, point_count - 1}) {
      EXPECT_THAT(
          simulate_changes(point_count, 0.004, [&](int i) { return i < step_index ? 1 : 1.15; }),
          ElementsAre(FieldsAre(step_index, step_index, ::testing::DoubleNear(100, 2), ::testing::DoubleNear(115, 2))))
          << point_count << " points";
    }
  }
}

TEST(ChangePoints, FindsAShortRegressionAndItsFix) {
  EXPECT_THAT(simulate_changes(500, 0.005, [](int i) { return i >= 300 && i < 304 ? 1.06 : 1; }),
              ElementsAre(FieldsAre(300, 300, _, _), FieldsAre(304, 304, _, _)));
}

TEST(ChangePoints, IgnoresAnIsolatedOutlierAndASmallStep) {
  EXPECT_THAT(simulate_changes(50, 0.003, [](int i) { return i == 20 ? 2 : 1; }), IsEmpty());
  EXPECT_THAT(simulate_changes(200, 0.001, [](int i) { return i < 100 ? 1 : 1.01; }), IsEmpty());
}

TEST(ChangePoints, ReportsADriftAsOneChangeWithItsStartAndEnd) {
  for (const double noise : {0.0, 0.002, 0.005}) {
    const auto changes = simulate_changes(100, noise, [](int i) { return std::pow(1.005, std::clamp(i - 39, 0, 30)); });
    ASSERT_EQ(changes.size(), 1) << noise;
    EXPECT_NEAR(static_cast<double>(changes[0].first_index), 40, 4);
    EXPECT_NEAR(static_cast<double>(changes[0].last_index), 69, 4);
    EXPECT_NEAR(changes[0].new_level / changes[0].old_level, 1.161, 0.015);
  }
  EXPECT_THAT(simulate_changes(12, 0.002, [](int i) { return std::pow(1.01, i); }),
              ElementsAre(FieldsAre(1, 11, _, _)));
}

TEST(ChangePoints, AccumulatesDistantSmallSteps) {
  EXPECT_THAT(simulate_changes(400, 0.001, [](int i) { return std::pow(1.012, i / 100); }),
              ElementsAre(FieldsAre(100, 300, _, _)));
}

TEST(ChangePoints, HasALowFalsePositiveRate) {
  for (const int point_count : {6, 12, 40, 200}) {
    for (const double noise : {0.003, 0.014, 0.05}) {
      int false_positive_count = 0;
      for (int trial = 0; trial < 200; ++trial) {
        false_positive_count += !simulate_changes(point_count, noise, [](int) { return 1; }).empty();
      }
      EXPECT_LE(false_positive_count, 4) << point_count << " points with a noise of " << noise;
    }
  }
}

TEST(History, AChangeOfEmulatorEngineIsNotAChangeOfCounts) {
  std::vector<reports::Run> runs;
  runs.reserve(4);
  for (std::uint64_t i = 0; i < 4; ++i) {
    runs.push_back({.commit = "c" + std::to_string(i),
                    .seed = 1,
                    .emulator_engine = i < 2 ? "" : "ptx",
                    .results = {{.name = "a", .runs_on = "emulator", .counts = CounterValues{i < 2 ? 8U : 64U}}}});
  }
  const std::string table = to_table(runs, analyze_history(runs, {}));
  EXPECT_THAT(table, HasSubstr("8 sectors  a on the emulator, seed 1 (another engine, source, whose counts are not"));
  EXPECT_THAT(table, HasSubstr("64 sectors  a on the emulator, seed 1\n"));
  EXPECT_THAT(table, HasSubstr("0 of 2 cases changed"));
}

TEST(History, NamesTheCommitOfEachChangeAndSeparatesMachines) {
  std::vector<reports::Run> runs;
  for (std::uint64_t i = 0; i < 8; ++i) {
    const Result emulated_result{.name = "counted", .runs_on = "emulator", .counts = CounterValues{i < 2 ? 8U : 64U}};
    const Result timed_result{.name = "timed", .timing = Timing{i < 3 ? 10.0 : i < 6 ? 12.0 : 50.0}};
    const Result flaky_result{.name = "flaky", .error = i == 1 ? "crashed" : ""};
    runs.push_back({.commit = "c" + std::to_string(i),
                    .gpu = i < 6 ? "H100" : "T4",
                    .seed = 1,
                    .results = {emulated_result, timed_result, flaky_result}});
  }
  const std::vector<Series> history = analyze_history(runs, {});
  const std::string table = to_table(runs, history);
  EXPECT_THAT(table,
              HasSubstr("counted on the emulator, seed 1\n    slower at c2: +700.0%, 8 sectors to 64 sectors\n"));
  EXPECT_THAT(table, HasSubstr("▁▁▁███"));
  EXPECT_THAT(table, HasSubstr("timed on H100\n    slower at c3: +20.0%, 10.0 us to 12.0 us\n\n"));
  EXPECT_THAT(table, HasSubstr("flaky on H100\n    broken at c1 (crashed)\n    fixed at c2\n"));
  EXPECT_THAT(table, HasSubstr("3 of 5 cases changed in 8 reports"));
  EXPECT_EQ(to_json(runs, history)["cases"][1]["changes"][0]["commit"], "c3");
}

// Returns the runs of commits c0, c1, and so on. `times_by_commit[i]` has one time for each run of commit i.
std::vector<Run> make_commit_runs(const std::vector<std::vector<double>>& times_by_commit) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < times_by_commit.size(); ++i) {
    for (const double time : times_by_commit[i]) {
      runs.push_back({.commit = "c" + std::to_string(i), .results = {{.name = "a", .timing = Timing{time}}}});
    }
  }
  return runs;
}

// Returns "VERDICT COMMIT" for each event of each series.
std::vector<std::string> list_events(const std::vector<Run>& runs) {
  std::vector<std::string> events;
  for (const Series& series : analyze_history(runs, {})) {
    for (const Event& event : series.events) {
      events.push_back(std::string(kVerdicts.get_name(event.verdict)) + ' ' + event.first_run->commit);
    }
  }
  return events;
}

TEST(History, ReportsNoChangeBetweenRunsOfOneCommit) {
  const std::vector<std::vector<std::vector<double>>> histories{{{100, 150}},
                                                                {{100, 110, 120, 130, 140, 150}},
                                                                {{100}, {100}, {100, 150}},
                                                                {{100}, {100, 60}},
                                                                {{100}, {100, 100, 150, 150, 150}},
                                                                {{100, 150}, {150}},
                                                                {{100}, {100, 150}, {100}}};
  for (const auto& times_by_commit : histories) {
    EXPECT_THAT(list_events(make_commit_runs(times_by_commit)), IsEmpty()) << ::testing::PrintToString(times_by_commit);
  }
  std::vector<reports::Run> runs = make_commit_runs({{100, 150}});
  runs[1].modified = true;
  EXPECT_THAT(list_events(runs), ElementsAre("slower c0"));
}

TEST(History, ReportsNoCounterChangeOrFixBetweenRunsOfOneCommit) {
  const auto make_run = [](const char* commit, std::uint64_t sectors, const char* error) {
    return reports::Run{.commit = commit,
                        .results = {{.name = "counted", .runs_on = "emulator", .counts = CounterValues{sectors}},
                                    {.name = "flaky", .error = error}}};
  };
  EXPECT_THAT(list_events({make_run("c0", 8, ""), make_run("c1", 8, "crashed"), make_run("c1", 64, "")}),
              ElementsAre("broken c1"));
}

TEST(History, RepeatedRunsConfirmASmallOrShortLivedChange) {
  EXPECT_THAT(list_events(make_commit_runs({std::vector(10, 100.0), std::vector(10, 103.0)})),
              ElementsAre("slower c1"));
  EXPECT_THAT(list_events(make_commit_runs({{100}, {120, 121}, {100}})), ElementsAre("slower c1", "faster c2"));
}

TEST(History, EveryEventSeparatesTwoCommits) {
  std::mt19937 generator(2);
  std::size_t event_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<double>> times_by_commit(1 + generator() % 12);
    double time = 100;
    for (std::vector<double>& times : times_by_commit) {
      times.resize(1 + generator() % 5);
      for (double& run_time : times) run_time = time *= generator() % 8 == 0 ? 1.3 : 1.005;
    }
    const std::vector<reports::Run> runs = make_commit_runs(times_by_commit);
    const std::vector<Series> history = analyze_history(runs, {});
    for (const Event& event : history.at(0).events) {
      ++event_count;
      ASSERT_NE(event.previous_run->commit, event.first_run->commit);
      ASSERT_TRUE(event.first_run == event.last_run || event.first_run->commit != event.last_run->commit);
    }
  }
  EXPECT_GT(event_count, 100);
}

TEST(History, SeparatesConcurrentProgramsButFollowsARenamedProgram) {
  const auto make_run = [](const char* executable, const char* commit, double time) {
    return reports::Run{.executable = executable, .commit = commit, .results = {{.name = "a", .timing = Timing{time}}}};
  };
  EXPECT_THAT(list_events({make_run("./x", "c0", 10), make_run("./y", "c0", 90), make_run("./x", "c1", 15),
                           make_run("./y", "c1", 90)}),
              ElementsAre("slower c1"));
  EXPECT_THAT(list_events({make_run("./v0", "c0", 10), make_run("./v1", "c1", 15)}), ElementsAre("slower c1"));
}

}  // namespace
}  // namespace reports
