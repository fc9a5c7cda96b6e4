#include "reports/store/store.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "reports/store/csv_export.h"
#include "reports/store/json_export.h"
#include "reports/store/read.h"
#include "reports/store/text.h"
#include "reports/summary.h"
#include "support/errors.h"
#include "support/read_file.h"

namespace reports {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

std::string make_report(const std::string& rows) { return R"({"benchmarks": [)" + rows + "]}"; }

class ReportReader : public ::testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(directory);
    fs::create_directories(directory);
  }

  fs::path write_file(const std::string& text, const std::string& name = "résumé 1.json") {
    std::ofstream(directory / name) << text;
    return directory / name;
  }

  const fs::path directory = fs::path(::testing::TempDir()) / "store";
};

// Google Benchmark 1.9.5 wrote both files, with three repetitions of each case.
TEST_F(ReportReader, ReadsGoogleBenchmarkSamplesAndAggregates) {
  for (const char* file : {"reports/store/testdata/repeated.json", "reports/store/testdata/aggregates.json"}) {
    const auto is_timed_case = [](const char* name) {
      const auto is_near_one_microsecond = Field(&Timing::microseconds, AllOf(::testing::Gt(0.1), ::testing::Lt(10)));
      return AllOf(
          Field(&Result::name, name),
          Field(&Result::timing, ::testing::Optional(AllOf(Field(&Timing::sample_count, 3), is_near_one_microsecond))));
    };
    EXPECT_THAT(read_run(file).results,
                UnorderedElementsAre(is_timed_case("spin/1000"), is_timed_case("spin/2000"),
                                     is_timed_case("in_seconds/1000"), Field(&Result::error, "no disk")));
  }
}

TEST_F(ReportReader, MatchesTheSummaryOfARecordedRun) {
  const fs::path path = "reports/baselines/h100-large.json";
  const std::vector<Summary> expected = summarize_rows(Json::parse(support::read_file(path))["benchmarks"]);
  const reports::Run run = read_run(path);
  ASSERT_EQ(run.results.size(), expected.size());
  for (std::size_t i = 0; const Result& result : run.results) {
    const Summary& summary = expected[i++];
    EXPECT_EQ(result.key, summary.key);
    EXPECT_DOUBLE_EQ(result.timing->microseconds, summary.time);
    EXPECT_DOUBLE_EQ(*result.ceiling_fraction, *summary.ceiling_fraction);
  }
  EXPECT_THAT(run.gpu, HasSubstr("H100"));
}

TEST_F(ReportReader, ExportsSpeedupsAndBreakEvenSizesToCsv) {
  std::string rows;
  for (const int size : {10, 40}) {
    for (const auto& [variant, fields] :
         {std::pair("cpu", fmt::format(R"("runs_on": "cpu", "real_time": {})", 4 * size)),
          {"cpu-simd", fmt::format(R"("runs_on": "cpu", "real_time": {})", size)},
          {"prim", R"("runs_on": "gpu", "real_time": 20, "time_with_transfers": 80, "time_with_pinned_transfers": 32,
                      "flop_count": 7)"}}) {
      rows += fmt::format(R"({0}{{"name": "{1}{2}", "lab": "l", "problem": "p", "variant": "{1}", "size": {2},
                                  "time_unit": "us", {3}}})",
                          rows.empty() ? "" : ",", variant, size, fields);
    }
  }
  EXPECT_THAT(to_csv({{read_run(write_file(make_report(rows)))}}),
              AllOf(HasSubstr(",time_with_pinned_transfers_us,flop_count,best_cpu_variant,"
                              "speedup_vs_cpu_without_transfers,break_even_vs_cpu_without_transfers,"),
                    ::testing::EndsWith(",32,7,\"cpu-simd\",8,10,2,40,5,10,2,40,0.5,,1.25,40,,,,\r\n")));
}

TEST_F(ReportReader, ConvertsUnitsAndAcceptsNonFiniteCounters) {
  const reports::Run run =
      read_run(write_file(make_report(R"({"name": "a", "real_time": 2, "time_unit": "ms", "rate": NaN},
      {"name": "b", "real_time": 0, "rate": -Infinity}, {"name": "a", "real_time": 4e6, "time_unit": "ns"})")));
  EXPECT_DOUBLE_EQ(run.results.at(0).timing->microseconds, 3000);
  EXPECT_FALSE(run.results.at(1).timing);
}

TEST_F(ReportReader, ReadsTheRoleFieldOrInfersItFromTheVariantName) {
  const auto read_role = [&](const std::string& fields) {
    return read_run(write_file(make_report(R"({"name": "a", "real_time": 1, )" + fields + "}"))).results.at(0).role;
  };
  EXPECT_EQ(read_role(R"("variant": "cub-columns", "role": "demonstration")"), VariantRole::kDemonstration);
  for (const auto& [variant, expected_role] :
       {std::pair("cpu", VariantRole::kCpu), std::pair("cpu-parallel", VariantRole::kCpu),
        std::pair("kernel-pinned", VariantRole::kKernel), std::pair("thrust-unfused", VariantRole::kThrust),
        std::pair("cub-columns", VariantRole::kCub), std::pair("prim", VariantRole::kPrim),
        std::pair("trap-elementwise", VariantRole::kDemonstration), std::pair("cubic", VariantRole::kKernel)}) {
    EXPECT_EQ(read_role(R"("variant": ")" + std::string(variant) + '"'), expected_role) << variant;
  }
}

TEST_F(ReportReader, DepthCountersAreOptional) {
  const auto export_row = [&](const std::string& depth_fields) {
    return to_csv(
        {{read_run(write_file(R"({"benchmarks": [], "emulated": [{"name": "a", "sectors": 1, "bank_conflicts": 2,
        "launches": 3, "global_bytes": 4, "transfers": 5, "transfer_bytes": 6, "global_requests": 7,
        "shared_requests": 8)" +
                              depth_fields + "}]}"))}});
  };
  EXPECT_THAT(export_row(""), AllOf(HasSubstr(",1,2,3,4,5,6,7,8,"), ::testing::EndsWith(",,,,\r\n")));
  EXPECT_THAT(export_row(R"(, "work": 90, "depth": 9, "parallelism": 10, "atomic_contention": 0)"),
              ::testing::EndsWith(",90,9,10,0\r\n"));
  EXPECT_THAT([&] { export_row(R"(, "depth": -1)"); }, ThrowsMessage<InvalidReportError>(HasSubstr("the depth of")));
}

TEST_F(ReportReader, IgnoresByteOrderMarkAndCrlf) {
  const std::string original_text = support::read_file("reports/store/testdata/repeated.json");
  std::string windows_text = "\xef\xbb\xbf";
  for (const char c : original_text) windows_text += c == '\n' ? "\r\n" : std::string(1, c);
  const std::string expected = to_csv({{read_run(write_file(original_text))}});
  EXPECT_EQ(to_csv({{read_run(write_file(windows_text))}}), expected);
}

TEST_F(ReportReader, ResultDoesNotDependOnWhereAReadEnds) {
  const std::string row =
      R"({"skipped": [{"a": [1]}, []], "n\u0061me": "a\"b\u00e9c", "real_time": 1, "real_time": 12.5e3})";
  const std::string report = make_report(row);
  for (std::size_t offset = 0; offset <= report.size(); ++offset) {
    const Result result = read_run(write_file(std::string((1 << 16) - offset, ' ') + report)).results.at(0);
    EXPECT_EQ(result.name, "a\"béc") << offset;
    EXPECT_DOUBLE_EQ(result.timing.value().microseconds, 12.5) << offset;
  }
}

TEST_F(ReportReader, ErrorNamesTheFileAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"\xef\xbb\xbf\r\n", "empty"},
      {"{\n\"benchmarks\": [\n{\"na", "truncated: unexpected end of JSON input at line 3"},
      {std::string(1'000'000, '['), "nested more than 64"},
      {"{\n}\n}", "not JSON in UTF-8: extra data at line 3"},
      {"[]", "no benchmarks array"},
      {R"({"context": {"primlab_format": 2}})", "format 2"},
      {make_report("7"), "row 1 has no name"},
      {make_report(R"({"name": "a", "real_time": "fast"})"), "real_time of \"a\""},
      {make_report(R"({"name": "a", "real_time": -1})"), "real_time of \"a\""},
      {make_report(R"({"name": "a", "real_time": 1, "time_unit": "days"})"), "unknown time_unit \"days\""},
      {R"({"benchmarks": [], "emulated": [{"name": "a"}]})", "sectors of \"a\""},
  };
  for (const auto& [text, cause] : cases) {
    const fs::path path = write_file(text);
    EXPECT_THAT([&] { read_run(path); },
                ThrowsMessage<InvalidReportError>(AllOf(HasSubstr("résumé 1.json"), HasSubstr(cause))));
  }
  EXPECT_THAT([&] { read_run(directory / "none"); }, ThrowsMessage<InvalidReportError>(HasSubstr("No such file")));
  fs::resize_file(write_file(""), std::size_t{2} << 30);
  EXPECT_THAT([&] { read_store({directory}); }, ThrowsMessage<InvalidReportError>(HasSubstr("larger than 1 GiB")));
}

TEST_F(ReportReader, CorruptedFileIsRejectedOrHasValidTimings) {
  const std::string original_text = support::read_file("reports/store/testdata/repeated.json");
  std::mt19937 generator(1);
  for (int iteration = 0; iteration < 300; ++iteration) {
    const fs::path truncated_path = write_file(original_text.substr(0, generator() % original_text.rfind('}')));
    EXPECT_THROW(read_run(truncated_path), InvalidReportError);
    std::string corrupted_text = original_text;
    corrupted_text[generator() % original_text.size()] = "0-e\"[{,"[generator() % 7];
    try {
      for (const Result& result : read_run(write_file(corrupted_text)).results) {
        EXPECT_TRUE(!result.timing ||
                    (result.timing->microseconds > 0 && std::isfinite(result.timing->relative_error)));
      }
    } catch (const InvalidReportError& error) {
      EXPECT_THAT(error.what(), StartsWith("cannot read "));
    }
  }
}

TEST_F(ReportReader, SortsADirectoryByDateAndSkipsInvalidFiles) {
  const auto make_dated_report = [](const std::string& commit, const std::string& date) {
    return Json{{"context", {{"commit", commit}, {"date", "2026-03-01T" + date}}}, {"benchmarks", Json::array()}}
        .dump();
  };
  write_file(make_dated_report("second", "09:00:00-02:00"), "a.json");
  write_file(make_dated_report("first", "12:00:00+02:00"), "B.JSON");
  write_file(make_dated_report("first", "23:00:00Z"), "c.json");
  write_file(make_dated_report("third", "11:00:00.25"), "9.json");
  write_file(make_dated_report("fourth", "11:00:00.25"), "10.json");
  write_file("{", "bad.json");
  write_file("{", "._a.json");
  write_file("{", "notes.txt");
  const Store store = read_store({directory});
  std::string file_order;
  for (const reports::Run& run : store.runs) file_order += run.path.stem().string() + ' ';
  EXPECT_EQ(file_order, "B c a 9 10 ");
  EXPECT_THAT(store.read_errors, ElementsAre(HasSubstr("bad.json")));
  EXPECT_THROW(read_store({directory / "a.json", directory / "bad.json"}), InvalidReportError);
}

TEST(Timestamp, ParsesEveryGoogleBenchmarkDateFormat) {
  using namespace std::chrono_literals;
  const Timestamp midnight = std::chrono::sys_days(2026y / 7 / 20);
  for (const char* date :
       {"2026-07-20T13:04:05+00:00", "2026-07-20T13:04:05-00:00", "2026-07-20T13:04:05Z", "2026-07-20T18:34:05+05:30",
        "2026-07-20T09:34:05-03:30", "2026-07-21T01:04:05+1200", "2026-07-20 13:04:05", "2026-07-20 15:04:05 +0200",
        "2026-07-20 15:04:05+02:00", "2026-07-20 13:04:05 UTC", "2026/07/20-13:04:05", "07/20/26 13:04:05"}) {
    EXPECT_TRUE(parse_timestamp(date) == midnight + 13h + 4min + 5s) << date;
  }
  EXPECT_TRUE(parse_timestamp("2026-07-20") == midnight);
  for (const char* date : {"", "yesterday", "2026-13-20 00:00:00", "2026-07-20 01:00:00 PM"}) {
    EXPECT_FALSE(parse_timestamp(date).has_value()) << date;
  }
}

TEST_F(ReportReader, SeparatesBenchmarksThatShareAName) {
  const auto make_sample = [](int time, const std::string& fields) {
    return R"({"name": "a", "time_unit": "us", "real_time": )" + std::to_string(time) + ", " + fields + "}";
  };
  const auto make_aggregate = [](int time, const std::string& fields) {
    return R"({"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", )" + fields +
           R"("time_unit": "us", "real_time": )" + std::to_string(time) + "}";
  };
  const std::string first_repetition = R"("repetitions": 2, "repetition_index": 0)";
  const std::string second_repetition = R"("repetitions": 2, "repetition_index": 1)";
  for (const std::string& rows : {
           make_sample(20, R"("family_index": 7)") + ',' + make_sample(10, R"("family_index": 3)"),
           make_sample(10, R"("per_family_instance_index": 0)") + ',' +
               make_sample(20, R"("per_family_instance_index": 1)"),
           make_sample(9, first_repetition) + ',' + make_sample(11, second_repetition) + ',' +
               make_sample(19, first_repetition) + ',' + make_sample(21, second_repetition),
           make_sample(10, R"("threads": 1)") + ',' + make_aggregate(10, "") + ',' + make_sample(20, R"("threads": 1)"),
           make_aggregate(10, "") + ',' + make_aggregate(20, ""),
           make_sample(10, R"("family_index": 0)") + ',' + make_aggregate(20, R"("family_index": 1, )"),
       }) {
    std::vector<std::pair<std::string, double>> times;
    for (const Result& result : read_run(write_file(make_report(rows))).results) {
      times.emplace_back(result.name, result.timing->microseconds);
    }
    EXPECT_THAT(times, UnorderedElementsAre(std::pair("a", 10.0), std::pair("a #2", 20.0))) << rows;
  }
  const std::string rows_after_skip =
      make_sample(0, R"("family_index": 0, "skipped": true)") + ',' + make_sample(20, R"("family_index": 1)");
  EXPECT_THAT(read_run(write_file(make_report(rows_after_skip))).results, ElementsAre(Field(&Result::name, "a #2")));
}

TEST(Timing, OneZeroSampleAmongManyDoesNotDiscardTheMedian) {
  std::vector<double> sample_times(15, 150);
  sample_times[0] = 0;
  EXPECT_DOUBLE_EQ(compute_timing(sample_times).value().microseconds, 150);
}

// github-action-benchmark compares each row with the first previous row of the same name.
TEST_F(ReportReader, JsonExportHasOneRowWithTheMedianOfEachCase) {
  const reports::Run run = read_run("reports/baselines/h100-keys.json");
  const std::string text = make_json_export({{run, run}}).text;
  const Json rows = Json::parse(text)["benchmarks"];
  ASSERT_EQ(rows.size(), run.results.size());
  for (const Result& result : run.results) {
    const auto row =
        std::ranges::find_if(rows, [&](const Json& candidate) { return candidate["name"] == result.name; });
    ASSERT_NE(row, rows.end());
    EXPECT_EQ(row->at("real_time"), result.timing->microseconds);
    EXPECT_EQ(row->at("time_unit"), "us");
  }
  write_file(text, "export.json");
  EXPECT_THAT(read_store({directory}).runs, ElementsAre(Field(&reports::Run::is_export, true)));
  fs::copy_file(run.path, directory / "report.json");
  EXPECT_THAT(read_store({directory}).runs, ElementsAre(Field(&reports::Run::is_export, false)));
}

TEST(JsonExport, OmitsFailedCasesAndSeparatesPrograms) {
  const Result timed_result{.name = "a", .timing = Timing{1}};
  const JsonExport json_export = make_json_export(
      {{reports::Run{.executable = "./x", .results = {timed_result, {.name = "b", .error = "crashed"}}},
        reports::Run{.executable = "./y", .results = {timed_result}}}});
  EXPECT_THAT(json_export.failed_cases, ElementsAre("b"));
  const Json rows = Json::parse(json_export.text)["benchmarks"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["name"], "a [x]");
  EXPECT_EQ(rows[1]["name"], "a [y]");
  EXPECT_THROW(make_json_export({{reports::Run{}}}), support::UsageError);
}

TEST(Text, IsEscapedForTerminalMarkdownAndCsv) {
  EXPECT_EQ(escape_for_terminal("résumé<int>"), "résumé<int>");
  EXPECT_EQ(escape_for_terminal("a\n\x1b[2J"), R"("a\n\x1b[2J")");
  EXPECT_EQ(format_markdown_code("BM_a/*b*"), "`BM_a/*b*`");
  EXPECT_EQ(format_markdown_code("<b>|`"), "<code>&#60;b&#62;&#124;&#96;</code>");
  const reports::Run run{.results = {{.name = "=1+\"2\",", .timing = Timing{.microseconds = 1.5, .sample_count = 3}}}};
  EXPECT_THAT(to_csv({{run}}), AllOf(StartsWith("\xef\xbb\xbfname,lab,"), HasSubstr("\r\n\"'=1+\"\"2\"\",\",\"\","),
                                     HasSubstr(",TRUE,3,1.5,")));
}

}  // namespace
}  // namespace reports
