#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "reports/gate/compare.h"
#include "reports/gate/interleave.h"
#include "reports/gate/present.h"

namespace reports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result make_timed_result(const std::string& name, std::vector<double> samples) {
  return {.name = name, .timing = compute_timing(std::move(samples))};
}
Result make_failed_result(const std::string& name) { return {.name = name, .error = "out[3] is wrong"}; }
Result make_emulated_result(const CounterValues& counts) {
  return {.name = "a", .runs_on = "emulator", .counts = counts};
}

Comparison compare_results(std::vector<Result> old_results, std::vector<Result> new_results,
                           const Policy& policy = {}) {
  return compare_runs({{Run{.path = "old.json", .results = std::move(old_results)}}},
                      {{Run{.path = "new.json", .results = std::move(new_results)}}}, policy);
}

Verdict get_verdict(const Result& old_result, const Result& new_result, const Policy& policy = {}) {
  return compare_results({old_result}, {new_result}, policy).cases.at(0).verdict;
}

std::vector<Run> make_runs(std::initializer_list<double> times) {
  std::vector<Run> runs;
  for (const double time : times) runs.push_back({.results = {make_timed_result("a", {time})}});
  return runs;
}

// Generates runs with log-normal noise between processes and between the samples of each process.
class SimulatedMachine {
 public:
  Run simulate_run(const std::vector<std::pair<std::string, double>>& times, double noise) {
    Run run;
    for (const auto& [variant, time] : times) {
      const double process_mean = time * std::exp(noise * normal_(generator_));
      std::vector<double> samples(9);
      for (double& sample : samples) sample = process_mean * std::exp(0.003 * normal_(generator_));
      run.results.push_back(make_timed_result(variant, samples));
      run.results.back().key = {"lab", "problem", variant, "f32", "uniform", 64};
    }
    return run;
  }

 private:
  std::mt19937 generator_{1};
  std::normal_distribution<double> normal_;
};

TEST(Compare, AssumesTheNoiseWithOneProcessPerSide) {
  const Result old_result = make_timed_result("a", {100, 100.1, 99.9});
  EXPECT_EQ(get_verdict(old_result, old_result), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {101})), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {99, 101.5, 104})), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {103})), Verdict::kNoisy);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {103}), {.noise = 0.005}), Verdict::kSlower);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {105})), Verdict::kSlower);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {105}), {.threshold = 0.1}), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {90})), Verdict::kFaster);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {60, 110, 180})), Verdict::kNoisy);
  EXPECT_EQ(get_verdict(old_result, make_timed_result("a", {0})), Verdict::kNoisy);
}

// scipy.stats.ttest_ind(log(new), log(old), equal_var=False).confidence_interval() gives the expected bounds.
TEST(Compare, SeveralProcessesGiveWelchsInterval) {
  const ComparedCase compared =
      compare_runs(make_runs({100, 101, 99, 100.5}), make_runs({104, 103, 106, 105, 102}), {}).cases.at(0);
  EXPECT_NEAR(std::log1p((*compared.interval)[0]), 0.0185796, 1e-6);
  EXPECT_NEAR(std::log1p((*compared.interval)[1]), 0.0572331, 1e-6);
  EXPECT_EQ(compared.verdict, Verdict::kSlower);
}

TEST(Compare, BetweenProcessVarianceDeterminesTheInterval) {
  EXPECT_EQ(compare_runs(make_runs({100, 120, 90, 110}), make_runs({125, 100, 115, 105}), {}).cases.at(0).verdict,
            Verdict::kNoisy);
}

TEST(Compare, OnlyASlowerOrNewlyFailingCaseIsARegression) {
  const Comparison comparison = compare_results({make_timed_result("lost", {1}), make_failed_result("fixed"),
                                                 make_failed_result("failing"), make_timed_result("faster", {2})},
                                                {make_timed_result("added", {1}), make_timed_result("fixed", {1}),
                                                 make_failed_result("failing"), make_timed_result("faster", {1})});
  for (const ComparedCase& compared : comparison.cases) EXPECT_EQ(kVerdicts.get_name(compared.verdict), compared.name);
  EXPECT_FALSE(comparison.has_regression());
  EXPECT_TRUE(compare_results({make_timed_result("a", {1})}, {make_failed_result("a")}).has_regression());
}

TEST(Compare, CountsAreExact) {
  const Result old_result = make_emulated_result({1000, 0, 1});
  EXPECT_EQ(get_verdict(old_result, old_result), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_emulated_result({1001, 0, 1})), Verdict::kSlower);
  EXPECT_EQ(get_verdict(old_result, make_emulated_result({1001, 0, 1}), {.count_threshold = 0.01}), Verdict::kSame);
  EXPECT_EQ(get_verdict(old_result, make_emulated_result({500, 0, 1})), Verdict::kFaster);
  EXPECT_EQ(get_verdict(old_result, make_emulated_result({1000, 0, 1, 0, 0, 0, 9, 9})), Verdict::kSame);
  EXPECT_THAT(to_table(compare_results({old_result}, {make_emulated_result({500, 7, 1})})),
              HasSubstr("slower     a (emulated)  0 bank_conflicts  7 bank_conflicts  from 0     exact\n"
                        "             sectors 1000 to 500\n"));
  const Comparison different_seeds =
      compare_runs({{reports::Run{.seed = 1, .results = {old_result}}}},
                   {{reports::Run{.seed = 2, .results = {make_emulated_result({1001})}}}}, {});
  EXPECT_EQ(different_seeds.cases.at(0).verdict, Verdict::kNoisy);
}

TEST(Compare, RejectsDisjointCasesAndDifferentGpus) {
  EXPECT_THROW(compare_results({make_timed_result("a", {1})}, {make_timed_result("b", {1}), make_emulated_result({})}),
               IncomparableReportsError);
  const auto make_gpu_runs = [](const char* gpu) {
    return std::vector<reports::Run>{{.gpu = gpu, .results = {make_timed_result("a", {1})}}};
  };
  EXPECT_THROW(compare_runs(make_gpu_runs("H100"), make_gpu_runs("T4"), {}), IncomparableReportsError);
  EXPECT_THAT(compare_runs(make_gpu_runs("H100"), make_gpu_runs("T4"), {.allow_different_gpus = true}).warnings,
              ElementsAre("the GPUs differ: H100, T4"));
  EXPECT_EQ(compare_runs(make_gpu_runs("H100"), make_gpu_runs(""), {}).cases.size(), 1);
}

TEST(Compare, IntervalsHaveSimultaneousCoverageAndAreSymmetric) {
  SimulatedMachine machine;
  std::vector<std::pair<std::string, double>> times(30);
  std::ranges::generate(times, [i = 0]() mutable { return std::pair(std::to_string(++i), 100.0); });
  for (const auto& [process_count, noise] : {std::pair(1, 0.02 / std::sqrt(2)), std::pair(5, 0.1)}) {
    constexpr int kTrialCount = 200;
    int miss_count = 0;
    for (int trial = 0; trial < kTrialCount; ++trial) {
      std::array<std::vector<reports::Run>, 2> sides;
      for (int i = 0; i < 2 * process_count; ++i) sides[i % 2].push_back(machine.simulate_run(times, noise));
      const Comparison comparison = compare_runs(sides[0], sides[1], {});
      miss_count += std::ranges::any_of(
          comparison.cases, [](const auto& compared) { return (*compared.interval)[0] * (*compared.interval)[1] > 0; });
      ASSERT_EQ(compare_runs(sides[1], sides[0], {}).count(Verdict::kFaster), comparison.count(Verdict::kSlower));
    }
    EXPECT_GT(miss_count, 0) << "the intervals are wider than necessary";
    EXPECT_LT(miss_count, kTrialCount * 0.09);  // The nominal 5% plus the sampling error of kTrialCount trials.
  }
}

TEST(Compare, AnIntermittentOldFailureHidesNoRegression) {
  const std::vector<reports::Run> old_runs{{.results = {make_failed_result("a")}},
                                           {.results = {make_timed_result("a", {100})}}};
  EXPECT_EQ(compare_runs(old_runs, make_runs({150}), {}).cases.at(0).verdict, Verdict::kSlower);
  EXPECT_EQ(compare_runs(old_runs, make_runs({100}), {}).cases.at(0).verdict, Verdict::kFixed);
  EXPECT_EQ(compare_runs(old_runs, std::span(old_runs).first(1), {}).cases.at(0).verdict, Verdict::kBroken);
  EXPECT_EQ(compare_runs(old_runs, old_runs, {}).cases.at(0).verdict, Verdict::kFailing);
}

TEST(Compare, AnIncompleteReportInADirectoryIsInconclusiveOnlyIfACaseIsAbsent) {
  const reports::Run complete_run{.results = {make_timed_result("a", {1}), make_timed_result("b", {1})}};
  const reports::Run incomplete_run{.complete = false, .results = {make_timed_result("a", {1})}};
  EXPECT_FALSE(compare_runs({{complete_run}}, {{complete_run, incomplete_run}}, {}).is_inconclusive());
  EXPECT_TRUE(compare_runs({{complete_run}}, {{reports::Run{}, incomplete_run}}, {}).is_inconclusive());
}

TEST(Compare, CountersAreComparedForEveryCommonSeed) {
  const auto make_run = [](double seed, std::uint64_t sectors) {
    return reports::Run{.seed = seed, .results = {make_emulated_result({sectors})}};
  };
  EXPECT_TRUE(
      compare_runs({{make_run(1, 10), make_run(2, 20)}}, {{make_run(1, 11), make_run(2, 20)}}, {}).has_regression());
  EXPECT_EQ(compare_runs({{make_run(1, 10), make_run(2, 20)}}, {{make_run(1, 10)}}, {}).count(Verdict::kSame), 1);
}

TEST(Compare, DepthCountersAreNotGated) {
  const Result stored_result = make_emulated_result({8, 0, 1, 256, 0, 0, 2, 0});
  const Result shallow_result = make_emulated_result({8, 0, 1, 256, 0, 0, 2, 0, 900, 9, 100, 1});
  const Result deep_result = make_emulated_result({8, 0, 1, 256, 0, 0, 2, 0, 1800, 90, 20, 2});
  EXPECT_EQ(compare_results({stored_result}, {deep_result}).count(Verdict::kSame), 1);
  EXPECT_EQ(compare_results({shallow_result}, {deep_result}).count(Verdict::kSame), 1);
}

TEST(Compare, CountersOfDifferentEnginesAreNeverCompared) {
  const auto make_run = [](const char* engine, std::uint64_t sectors) {
    return reports::Run{.seed = 1, .emulator_engine = engine, .results = {make_emulated_result({sectors})}};
  };
  for (const std::uint64_t new_sectors : {5U, 10U, 20U}) {
    const Comparison comparison = compare_runs({{make_run("", 10)}}, {{make_run("ptx", new_sectors)}}, {});
    EXPECT_TRUE(comparison.is_inconclusive());
    EXPECT_EQ(comparison.cases.at(0).change, std::nullopt);
    EXPECT_THAT(comparison.inconclusive_reasons, ElementsAre(HasSubstr("different emulator engines")));
    EXPECT_THAT(to_table(comparison), HasSubstr("different emulator engines"));
  }
  EXPECT_TRUE(compare_runs({{make_run("ptx", 10), make_run("", 30)}}, {{make_run("ptx", 11)}}, {}).has_regression());
  EXPECT_EQ(compare_runs({{make_run("ptx", 10), make_run("", 5)}}, {{make_run("ptx", 10)}}, {}).count(Verdict::kSame),
            1);
}

TEST(Compare, SeparatesProgramsThatShareABenchmarkName) {
  const auto make_runs = [](const char* first_executable, const char* second_executable, double first_time) {
    return std::vector<reports::Run>{
        {.executable = first_executable, .results = {make_timed_result("a", {first_time})}},
        {.executable = second_executable, .results = {make_timed_result("a", {900}), make_timed_result("b", {1})}}};
  };
  const auto get_first_case = [](const Comparison& comparison) {
    return std::string(kVerdicts.get_name(comparison.cases.at(0).verdict)) + ' ' + comparison.cases.at(0).name;
  };
  EXPECT_EQ(get_first_case(compare_runs(make_runs("old/x", "old/y", 10), make_runs("./x", "/new/y", 15), {})),
            "slower a [x]");
  EXPECT_EQ(get_first_case(compare_runs(make_runs("old/x/bench", "old/y/bench", 10),
                                        make_runs("new/x/bench", "new/y/bench", 15), {})),
            "slower a [x/bench]");
  EXPECT_TRUE(compare_runs(make_runs("x1", "y1", 10), make_runs("x2", "y2", 15), {}).is_inconclusive());
  EXPECT_EQ(compare_runs(make_runs("1/x", "2/x", 900), make_runs("3/x", "4/x", 900), {}).cases.at(0).new_process_count,
            2);
}

// Returns a run of `case_count` cases that each take `microseconds`.
Run make_uniform_run(int case_count, double microseconds) {
  Run run;
  for (int i = 0; i < case_count; ++i) run.results.push_back(make_timed_result(std::to_string(i), {microseconds}));
  return run;
}

TEST(Suite, DetectsAUniformFivePercentSlowdownAtEverySuiteSize) {
  for (const int case_count : {1, 2, 3, 4, 10, 100, 1000}) {
    const std::vector old_runs{make_uniform_run(case_count, 100)};
    EXPECT_TRUE(compare_runs(old_runs, {{make_uniform_run(case_count, 105)}}, {}).has_regression()) << case_count;
    EXPECT_FALSE(compare_runs(old_runs, {{make_uniform_run(case_count, 105)}}, {.threshold = 0.06}).has_regression());
    EXPECT_FALSE(compare_runs(old_runs, {{make_uniform_run(case_count, 101)}}, {}).has_regression()) << case_count;
    EXPECT_FALSE(compare_runs(old_runs, {{make_uniform_run(case_count, 95)}}, {}).has_regression()) << case_count;
  }
}

TEST(Suite, OneLargeSpeedUpDoesNotOffsetAGeneralSlowdown) {
  reports::Run new_run = make_uniform_run(100, 105);
  new_run.results[0] = make_timed_result("0", {1});
  const Comparison comparison = compare_runs({{make_uniform_run(100, 100)}}, {{new_run}}, {});
  EXPECT_THAT(to_table(comparison),
              HasSubstr("Whole suite (trimmed geometric mean of 100 cases): slower, +5.0% (+1.5% to +8.6%).\n"
                        "Regression: 99 too noisy, 1 faster; the whole suite is slower\n"));
  EXPECT_NEAR(to_json(comparison)["suite"]["change"], 0.05, 1e-9);
}

TEST(Suite, FalsePositiveRateIsWithinTheConfidenceLevelForAnyCorrelation) {
  constexpr int kTrialCount = 400;
  std::mt19937 generator(3);
  std::normal_distribution<double> normal;
  // With one process per side, `noise` equals the default Policy::noise. With enough processes to measure it, it is
  // five times that.
  for (const auto& [process_count, noise] : {std::pair(1, 0.02), std::pair(4, 0.1)}) {
    for (const double correlation : {0.0, 0.66, 1.0}) {
      int false_positive_count = 0;
      for (int trial = 0; trial < kTrialCount; ++trial) {
        std::array<std::vector<reports::Run>, 2> sides;
        for (int i = 0; i < 2 * process_count; ++i) {
          const double common_shift = std::sqrt(correlation) * normal(generator);
          for (Result& result : sides[i % 2].emplace_back(make_uniform_run(20, 100)).results) {
            const double shift = common_shift + std::sqrt(1 - correlation) * normal(generator);
            result.timing->microseconds *= std::exp(shift * noise / std::sqrt(2));
          }
        }
        false_positive_count += compare_runs(sides[0], sides[1], {}).has_regression();
      }
      // The bound is the nominal 5% plus two standard errors of the estimated rate.
      EXPECT_LE(false_positive_count, 0.072 * kTrialCount)
          << process_count << " processes, correlation " << correlation;
    }
  }
}

TEST(Interleave, AlternatesSidesAndRerunsOnlyNoisyCases) {
  SimulatedMachine machine;
  std::string side_order;
  const Comparison comparison = compare_interleaved(
      [&](Side side, const std::optional<Batch>& batch) {
        side_order += side == Side::kOld ? 'A' : 'B';
        reports::Run run = machine.simulate_run({{"noisy", 100}}, 0.2);
        if (batch) {
          EXPECT_THAT(batch->variants, ElementsAre("noisy"));
          EXPECT_THAT(batch->problems, ElementsAre("lab/problem"));
          return run;
        }
        const reports::Run stable_run =
            machine.simulate_run({{"steady", 100}, {"slowed", side == Side::kOld ? 100 : 104}}, 0.001);
        run.results.append_range(stable_run.results);
        return run;
      },
      4, {});
  EXPECT_THAT(side_order, ::testing::MatchesRegex("(ABBA){8}"));
  std::vector<std::string> outcomes;
  outcomes.reserve(comparison.cases.size());
  for (const ComparedCase& compared : comparison.cases) {
    outcomes.push_back(compared.name + ' ' + std::string(kVerdicts.get_name(compared.verdict)) + ' ' +
                       std::to_string(compared.new_process_count));
  }
  EXPECT_THAT(outcomes, ElementsAre("slowed slower 4", "noisy noisy 16", "steady same 4"));
}

TEST(Interleave, CountersNeedOneProcessPerSide) {
  std::uint64_t process_count = 0;
  const auto run_process = [&](Side, const std::optional<Batch>&) {
    return reports::Run{.results = {make_emulated_result({++process_count})}};
  };
  EXPECT_TRUE(compare_interleaved(run_process, 4, {}).has_regression());
  EXPECT_EQ(process_count, 2);
}

TEST(ComparisonOutput, EachFormatHasTheVerdictTheChangeAndTheInterval) {
  const Comparison comparison = compare_results({make_timed_result("a|<b>", {100}), make_timed_result("c", {5})},
                                                {make_timed_result("a|<b>", {120}), make_timed_result("c", {5})});
  EXPECT_EQ(to_table(comparison),
            "old: old.json\nnew: new.json\n\n"
            "verdict    case       old      new  change          interval\n"
            "slower     a|<b>   100 us   120 us  +20.0%  +14.7% to +25.5%\n"
            "same       c      5.00 us  5.00 us   +0.0%    -4.4% to +4.6%\n\n"
            "The intervals have a simultaneous confidence level of 95%, and a change below 2% is ignored.\n"
            "With fewer than 4 processes per side, a standard deviation of 2% between processes is assumed.\n"
            "Regression: 1 slower, 1 same\n");
  EXPECT_THAT(to_markdown(comparison),
              HasSubstr("| **slower** | <code>a&#124;&#60;b&#62;</code> | 100 us | 120 us | +20.0% |"));
  const Json first_case = to_json(comparison)["cases"][0];
  EXPECT_EQ(first_case["verdict"], "slower");
  EXPECT_NEAR(first_case["change"], 0.2, 1e-9);
}

}  // namespace
}  // namespace reports
