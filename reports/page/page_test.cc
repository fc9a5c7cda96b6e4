// Tests the data that is embedded in the HTML report. browser-test checks how that data is rendered.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reports/lower_bound.h"
#include "reports/page/html_report.h"

namespace reports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result make_timed_result(const std::string& variant, std::size_t size, double time,
                         VariantRole role = VariantRole::kKernel) {
  const RowKey key{"reduce", "sum", variant, "f32", "uniform", size};
  const bool is_cpu = role == VariantRole::kCpu;
  return {.name = key.name(),
          .key = key,
          .runs_on = is_cpu ? "cpu" : "gpu",
          .role = role,
          .timing = Timing{time},
          .time_with_transfers = is_cpu ? std::nullopt : std::optional(time * 10)};
}

reports::Run make_gpu_run(const std::string& path, const std::string& gpu, double time) {
  return {.path = path, .gpu = gpu, .results = {make_timed_result("prim", 1, time)}};
}

TEST(ReportData, AddsALowerBoundOnlyForAMachineWithoutAGpu) {
  reports::Run run{.results = {make_timed_result("cpu", 1024, 1e6, VariantRole::kCpu)}};
  run.results[0].workload.bytes_read = 4096;
  const auto build_panel = [&] {
    return build_report_data({.store = {{run}}}, {})["problems"]["reduce/sum"]["panels"][0];
  };
  const Json panel = build_panel();
  EXPECT_EQ(panel["rows"].size(), 1) << "the bound must not be a row";
  EXPECT_EQ(panel["lower_bound_gpu"], kRecordedGpu.name);
  EXPECT_EQ(panel["gpu_times"]["without_transfers"][0]["time"], kRecordedGpu.launch_microseconds);
  EXPECT_EQ(panel["gpu_speedups"]["best_cpu"]["without_transfers"]["points"][0]["speedup"],
            1e6 / kRecordedGpu.launch_microseconds);
  run.gpu = "T4";
  EXPECT_FALSE(build_panel().contains("lower_bound_gpu"));
}

TEST(ComparisonSelection, ExplainsAnAbsentComparison) {
  const std::vector<reports::Run> runs{make_gpu_run("a", "H100", 10), make_gpu_run("b", "T4", 10)};
  const std::vector<std::filesystem::path> paths{"a", "b"};
  const std::pair<SelectedComparison, const char*> cases[] = {
      {select_comparison(std::span(runs).first(1), {}, {}), "needs two reports"},
      {select_comparison(runs, paths, {}), "different GPUs"},
      {select_comparison(runs, {}, {}), "different GPUs"}};
  for (const auto& [selection, expected_explanation] : cases) {
    const Json data = build_report_data({.comparison = selection}, {});
    EXPECT_FALSE(data.contains("comparison"));
    EXPECT_THAT(data["comparison_explanation"].get<std::string>(), HasSubstr(expected_explanation));
  }
}

Json build_comparison_data(const Store& store) {
  return build_report_data({.store = store, .comparison = select_comparison(store.runs, {}, {})}, {})["comparison"];
}

TEST(ReportData, ComparisonPassesOnlyIfTheCompareCommandWould) {
  Store unchanged_store{.runs = {{.path = "old"}, {.path = "new"}}};
  for (reports::Run& run : unchanged_store.runs) {
    for (std::size_t size = 1; size <= 100; ++size) run.results.push_back(make_timed_result("prim", size, 10));
  }
  EXPECT_EQ(build_comparison_data(unchanged_store)["has_passed"], true);

  Store slower_store = unchanged_store;
  for (Result& result : slower_store.runs[1].results) result.timing->microseconds *= 1.05;
  Store incomplete_store = unchanged_store;
  incomplete_store.runs[1].complete = false;
  incomplete_store.runs[1].results.pop_back();
  Store unreadable_store = unchanged_store;
  unreadable_store.read_errors.emplace_back("newest.json is truncated");
  for (const auto& [store, expected_outcome] : {std::pair(slower_store, "Regression"),
                                                {incomplete_store, "Inconclusive"},
                                                {unreadable_store, "Inconclusive"}}) {
    const Json comparison = build_comparison_data(store);
    EXPECT_EQ(comparison["has_passed"], false);
    EXPECT_THAT(comparison["summary"].get<std::string>(), HasSubstr(expected_outcome));
  }
}

TEST(ReportData, SeparatesBenchmarksWithTheSameNameInDifferentPrograms) {
  const Result result{.name = "copy", .timing = Timing{1}};
  const Store store{.runs = {{.executable = "./a", .results = {result}}, {.executable = "./b", .results = {result}}}};
  const Json cases = build_report_data({.store = store}, {})["other_cases"];
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0]["name"], "copy [a]");
  EXPECT_EQ(cases[1]["name"], "copy [b]");
}

TEST(ReportData, SortsProblemsInDescriptionOrder) {
  reports::Run run;
  for (const char* problem : {"private", "max", "sum"}) {
    Result& result = run.results.emplace_back(make_timed_result("cpu", 1, 1, VariantRole::kCpu));
    result.key->problem = problem;
    result.name = result.key->name();
  }
  const Json descriptions{{"reduce/sum", ""}, {"reduce/norm", ""}, {"reduce/max", ""}};
  const Json data = build_report_data({.store = {.runs = {run}}, .descriptions = descriptions}, {});
  std::vector<std::string> problem_names;
  for (const auto& [name, problem] : data["problems"].items()) problem_names.push_back(name);
  EXPECT_THAT(problem_names, ElementsAre("reduce/sum", "reduce/max", "reduce/private"));
}

TEST(ReportData, UsesTheNewestResultOfEachCaseAndComparesRunsOfTheSameGpu) {
  HtmlReportInput input{
      .store = {{make_gpu_run("a", "H100", 10), make_gpu_run("b", "T4", 90), make_gpu_run("c", "H100", 15)}}};
  input.store.runs[0].results.push_back(make_timed_result("prim", 2, 20));
  input.comparison = select_comparison(input.store.runs, {}, {});
  const Json data = build_report_data(input, {});
  const Json& rows = data["problems"]["reduce/sum"]["panels"][0]["rows"];
  EXPECT_EQ(rows[0]["time"], 15);
  EXPECT_EQ(rows[0]["run_index"], 2);
  EXPECT_EQ(rows[1]["time"], 20);
  EXPECT_EQ(rows[1]["run_index"], 0);
  EXPECT_EQ(data["machines"][1]["gpu"], "T4");
  EXPECT_EQ(data["comparison"]["summary"], "Regression: 1 slower, 1 lost");
  EXPECT_THAT(input.comparison.explanation, HasSubstr("the preceding report, b: "));
  const std::vector<std::filesystem::path> reversed_paths{"c", "a"};
  EXPECT_FALSE(select_comparison(input.store.runs, reversed_paths, {}).result->has_regression());
}

TEST(ReportData, NamesARunByItsPathOnlyIfItsFileNameIsAmbiguous) {
  const Json data =
      build_report_data({.store = {{make_gpu_run("old/r.json", "T4", 1), make_gpu_run("new/r.json", "T4", 1),
                                    make_gpu_run("new/s.json", "T4", 1)}}},
                        {});
  std::vector<std::string> run_names;
  for (const Json& run : data["runs"]) run_names.push_back(run["name"]);
  EXPECT_THAT(run_names, ElementsAre("old/r.json", "new/r.json", "s.json"));
}

TEST(HtmlReport, AddsTheRecordedBaselineOnlyToEmulatedCounts) {
  const Result timed_result = make_timed_result("prim", 64, 1);
  const Result emulated_result{
      .name = timed_result.name, .key = timed_result.key, .runs_on = "emulator", .counts = CounterValues{}};
  const std::string html = render_html_report({.store = {{{.results = {emulated_result}}}}}, ".");
  EXPECT_TRUE(html.contains(R"("is_baseline":true,"gpu":"NVIDIA H100)"));
  EXPECT_FALSE(html.contains(R"("lab":"sort")"));
  EXPECT_FALSE(render_html_report({.store = {{{.results = {timed_result}}}}}, ".").contains(R"("is_baseline":true)"));
}

TEST(HtmlReport, EscapesMarkupInNamesAndIncludesPlotlysLicence) {
  const std::string html = render_html_report({.store = {{{.results = {{.name = "</script><!--{data}\xff"}}}}}}, ".");
  EXPECT_TRUE(html.contains("\"\\u003c/script>\\u003c!--{data}\uFFFD\""));
  EXPECT_TRUE(html.contains("Permission is hereby granted"));
}

}  // namespace
}  // namespace reports
