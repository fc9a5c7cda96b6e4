// End-to-end tests of the command line, on the variants of faulty_problem.cc.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "reports/summary.h"

namespace cli {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Cli : public ::testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(directory);
    fs::create_directories(directory);
  }

  // Runs the program through the shell with `arguments` and the variable assignments in `environment`, and returns its
  // exit status. GPUs are hidden, so that the result is the same on every machine.
  int run_primlab(const std::string& arguments, const std::string& environment = "") {
    const std::string command = "cd '" + directory.string() + "' && { CUDA_VISIBLE_DEVICES= " + environment + " '" +
                                fs::absolute("cli/faulty_primlab").string() + "' " + arguments + "; } >../out 2>../err";
    const int status = std::system(command.c_str());  // NOLINT(cert-env33-c): the shell is part of the test.
    standard_output = read_file("../out");
    standard_error = read_file("../err");
    return WEXITSTATUS(status);
  }

  [[nodiscard]] std::string read_file(const fs::path& name) const {
    std::ifstream file(directory / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  [[nodiscard]] reports::Json read_report() const { return reports::Json::parse(read_file("r.json")); }

  [[nodiscard]] std::vector<std::string> read_outcomes() const {
    std::vector<std::string> lines;
    for (const reports::Summary& row : reports::summarize_rows(read_report()["benchmarks"])) {
      lines.push_back(row.key.variant + ": " + (row.was_timed() ? "verified" : row.error));
    }
    return lines;
  }

  const fs::path directory = fs::path(::testing::TempDir()) / "work dír";
  std::string standard_output;
  std::string standard_error;
};

TEST_F(Cli, WithoutGpuRunsCpuVariantsAndPrintsReason) {
  ASSERT_EQ(run_primlab("run --variant cpu,cub test --size 1e3 --seed 9 --out r.json"), 0) << standard_error;
  EXPECT_THAT(standard_output, HasSubstr("No GPU: "));
  EXPECT_THAT(standard_output, HasSubstr("skipped (too slow to emulate above 0): cub"));
  EXPECT_THAT(standard_error, HasSubstr("[1/1] test/scan/cpu"));
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified"));
  const reports::Json context = read_report()["context"];
  EXPECT_EQ(context["primlab_format"], 1);
  EXPECT_EQ(context["device"], "cpu");
  EXPECT_EQ(context["seed"], 9);
  EXPECT_EQ(context["complete"], true);
  EXPECT_FALSE(context.contains("host_name"));
  EXPECT_EQ(read_report()["benchmarks"][0]["role"], "cpu");
  EXPECT_EQ(read_report()["skipped"][0]["role"], "cub");
}

TEST_F(Cli, WithoutGpuPrintsALowerBoundButDoesNotStoreIt) {
  ASSERT_EQ(run_primlab("run --variant cpu --size 1e3,1e4 --no-page --out r.json"), 0) << standard_error;
  EXPECT_THAT(standard_output, HasSubstr("GPU lower bound: computed from the recorded ceilings of the NVIDIA H100"));
  EXPECT_THAT(standard_output, HasSubstr("Break-even at best"));
  EXPECT_THAT(standard_output, HasSubstr("CPU memory ceiling at this size"));
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified", "cpu: verified"));
  EXPECT_THAT(read_file("r.json"), ::testing::Not(HasSubstr("H100")));
}

TEST_F(Cli, VersionMatchesCommitInReport) {
  ASSERT_EQ(run_primlab("run --variant cpu test --size 10 --out r.json"), 0) << standard_error;
  const reports::Json context = read_report()["context"];
  ASSERT_EQ(run_primlab("--version"), 0) << standard_error;
  EXPECT_EQ(standard_output, "primlab " + context["commit"].get<std::string>() +
                                 (context["commit_modified"] == true ? " (modified)\n" : "\n"));
}

TEST_F(Cli, FailedVariantDoesNotAffectOtherRows) {
  EXPECT_EQ(run_primlab("run --variant cpu,wrong,crashes,exits,last --size 100 --out r.json"), 1);
  EXPECT_THAT(read_outcomes(),
              ElementsAre("cpu: verified", HasSubstr("never written"), "crashes: crashed: Segmentation fault",
                          "exits: exited with status 0", "last: verified"));
  EXPECT_THAT(standard_output, HasSubstr("2 verified, 3 failed, 0 skipped"));
}

TEST_F(Cli, InterruptPreservesMeasuredRows) {
  EXPECT_EQ(run_primlab("run --variant cpu,wrong,interrupted,last --size 100 --out r.json"), 130);
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified", HasSubstr("wrong: ")));
  EXPECT_EQ(read_report()["context"]["complete"], false);
  EXPECT_THAT(standard_output, HasSubstr("Interrupted: 1 verified"));
}

// Runs the program as if a checkout had built it. The checkout's mock build script logs its arguments.
class CliInCheckout : public Cli {
 protected:
  // Runs two tables. `script` is the rest of the build script, whose $1 is "check" or "build".
  int run_two_tables(const std::string& script, const fs::path& bazel_bin = get_program_directory()) {
    const fs::path script_path = directory / "checkout/tools/launcher/modules";
    fs::create_directories(script_path.parent_path());
    fs::create_directory_symlink(bazel_bin, directory / "checkout/bazel-bin");
    std::ofstream(script_path) << "#!/bin/bash\necho \"[$*]\"\n" << script;
    fs::permissions(script_path, fs::perms::owner_all);
    return run_primlab("run --variant cpu --size 10,20 --no-page --out r.json 2>&1", "PRIMLAB_CHECKOUT=checkout");
  }

  static fs::path get_program_directory() { return fs::canonical("cli/faulty_primlab").parent_path(); }
};

TEST_F(CliInCheckout, PrintsTheFirstTableBeforeTheSecondBuild) {
  ASSERT_EQ(run_two_tables("[[ $1 == build ]]"), 0) << standard_output;
  EXPECT_THAT(standard_output, ::testing::ContainsRegex("check labs/test/scan/cpu.so.*build labs/test/scan/cpu.so.*"
                                                        "10 f32 elements.*build labs.*20 f32 elements.*2 verified"));
}

TEST_F(CliInCheckout, BuildsNothingIfTheModulesAreCurrent) {
  ASSERT_EQ(run_two_tables("[[ $1 == check ]]"), 0) << standard_output;
  EXPECT_THAT(standard_output, ::testing::Not(HasSubstr("[build")));
}

TEST_F(CliInCheckout, AProgramFromElsewhereIgnoresTheCheckout) {
  ASSERT_EQ(run_two_tables("false", directory), 0) << standard_output;
  EXPECT_THAT(standard_output, ::testing::Not(HasSubstr("cpu.so")));
}

TEST_F(CliInCheckout, AFailedBuildPreservesMeasuredRows) {
  EXPECT_EQ(run_two_tables("[[ $1 == build ]] && mkdir built"), 2);
  EXPECT_THAT(standard_output, HasSubstr("primlab: cannot build labs/test/scan/cpu.so"));
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified"));
  EXPECT_EQ(read_report()["context"]["complete"], false);
}

TEST_F(CliInCheckout, AnInterruptedBuildPreservesMeasuredRows) {
  EXPECT_EQ(run_two_tables("[[ $1 == build ]] || exit; mkdir built || { kill -INT $PPID; sleep 100; }"), 130);
  EXPECT_THAT(standard_output, HasSubstr("Interrupted: 1 verified"));
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified"));
}

TEST_F(Cli, SigkillLeavesValidReport) {
  EXPECT_EQ(run_primlab("run --variant cpu,killed --size 100 --out r.json"), 137);
  EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified"));
}

TEST_F(Cli, InterruptBeforeFirstRowPreservesOldReport) {
  ASSERT_EQ(run_primlab("run --variant cpu --size 1 --out r.json"), 0) << standard_error;
  const std::string old_report = read_file("r.json");
  EXPECT_EQ(run_primlab("run --variant interrupted --size 100 --out r.json"), 130);
  EXPECT_EQ(read_file("r.json"), old_report);
}

TEST_F(Cli, ClosedPipeStillCompletesReport) {
  run_primlab("run --variant cpu,last --size 1e6,2e6 --out r.json | true");
  EXPECT_EQ(read_report()["context"]["complete"], true);
  EXPECT_THAT(standard_error, ::testing::Not(HasSubstr("cannot write")));
}

TEST_F(Cli, FailedWriteToStandardOutputIsAnError) {
  const std::vector<std::pair<std::string, int>> cases{
      {"run --variant cpu --size 1 --no-page --out r.json", 2},
      {"run --variant wrong --size 1 --no-page --out wrong.json", 1},
      {"compare r.json r.json --json", 2},
      {"history r.json", 2},
      {"list", 2},
      {"--version", 2},
      {"run --help", 2},
  };
  for (const auto& [redirection, cause] :
       {std::pair{" >/dev/full", "No space left"}, {" >&-", "Bad file descriptor"}}) {
    for (const auto& [arguments, expected_status] : cases) {
      EXPECT_EQ(run_primlab(arguments + redirection), expected_status) << arguments << redirection;
      EXPECT_THAT(standard_error, HasSubstr(std::string("cannot write to standard output: ") + cause)) << arguments;
    }
    EXPECT_EQ(read_report()["context"]["complete"], true);
  }
}

TEST_F(Cli, RunNeverReplacesAFileThatIsNotAReport) {
  for (const char* contents : {"__global__ void kernel() {}\n", "[1]", R"({"context": 1})", R"({"benchmarks": []})",
                               R"({"context": {"primlab_format": 1}} and notes)"}) {
    for (const std::string name : {"mine.cu", "mine.json"}) {
      std::ofstream(directory / name) << contents;
      EXPECT_EQ(run_primlab("run --variant cpu --size 1 --out " + name), 2) << contents;
      EXPECT_THAT(standard_error, HasSubstr(name + "\" exists and is not a JSON report"));
      EXPECT_EQ(read_file(name), contents);
    }
  }
}

TEST_F(Cli, RunWritesToAnEmptyFileAReformattedReportAndAStream) {
  for (const char* contents : {"", "\xef\xbb\xbf{\"benchmarks\": [],\r\n\"context\": {\"primlab_format\": 1}}\r\n"}) {
    std::ofstream(directory / "r.json") << contents;
    ASSERT_EQ(run_primlab("run --variant cpu --size 1 --no-page --out r.json"), 0) << standard_error;
    EXPECT_THAT(read_outcomes(), ElementsAre("cpu: verified"));
  }
  EXPECT_EQ(run_primlab("run --variant cpu --size 1 --out /dev/null"), 0) << standard_error;
  run_primlab("run --variant cpu --size 1 --out /dev/stdout | cat");
  EXPECT_THAT(standard_output, HasSubstr("primlab_format"));
}

TEST_F(Cli, EachRunGetsANewReportByDefault) {
  for (int run = 0; run < 2; ++run) ASSERT_EQ(run_primlab("run --variant cpu --size 1"), 0);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory / "primlab-reports")), 3);
  EXPECT_THAT(standard_output, HasSubstr("HTML report: primlab-reports/latest.html"));
}

TEST_F(Cli, InvalidInputPrintsOneLineExitsTwoAndCreatesNoFiles) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tset", "did you mean 'test'"},
      {"'two\nlines'", "unknown lab"},
      {"--dtype f16", "unknown type"},
      {"--variant cpuu", "unknown variant"},
      {"--input nope", "unknown input"},
      {"--size 0", "too small"},
      {"--size -1", "too small"},
      {"--size abc", "not a number"},
      {"--size 2^70", "too large"},
      {"--size 2^40", "does not fit"},
      {"--out missing/r.json", "No such file or directory"},
      {"--out .", "Is a directory"},
      {"--out ''", "cannot write"},
      {"--out /proc/r.json", "cannot write"},
      {"--device gpu", "GPU"},
      {"--device tpu", "unknown device"},
      {"--seed -1", "--seed"},
      {"--samples 0", "--samples"},
      {"--frobnicate", "--frobnicate"},
  };
  for (const auto& [arguments, cause] : cases) {
    SCOPED_TRACE(arguments);
    EXPECT_EQ(run_primlab("run " + arguments), 2);
    EXPECT_THAT(standard_error, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(standard_error, '\n'), 1) << standard_error;
    EXPECT_THAT(standard_output, IsEmpty());
    EXPECT_TRUE(fs::is_empty(directory));
  }
}

TEST_F(Cli, UnknownCommandErrorHasOnePrefix) {
  EXPECT_EQ(run_primlab("frobnicate"), 2);
  EXPECT_THAT(standard_error, ::testing::MatchesRegex("primlab: The [^\n]*: frobnicate\n"));
}

TEST_F(Cli, SweepWritesHtmlReportWithoutReplacingOtherFile) {
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(run_primlab("run --variant cpu --sweep --samples 1 --out r.json"), 0) << standard_error;
    EXPECT_THAT(standard_output, HasSubstr("HTML report: r.html"));
  }
  EXPECT_EQ(read_outcomes().size(), 8);
  std::ofstream(directory / "r.html") << "mine";
  EXPECT_EQ(run_primlab("run --variant cpu --size 1 --out r.json"), 0);
  EXPECT_EQ(read_file("r.html"), "mine");
  EXPECT_THAT(standard_error, HasSubstr("HTML report not written"));
}

TEST_F(Cli, ReportCommandsReturnExpectedExitStatus) {
  const auto write_report = [&](const char* file, const char* name, int time) {
    std::ofstream(directory / file) << reports::Json{{"benchmarks", {{{"name", name}, {"real_time", time}}}}};
  };
  fs::create_directory(directory / "store");
  write_report("fast", "a", 100);
  write_report("slow", "a", 150);
  write_report("other", "b", 100);
  write_report("store/1.json", "a", 100);
  std::ofstream(directory / "store/2.json") << "{";
  for (const char* name : {"mine.html", "mine.csv"}) std::ofstream(directory / name) << "my own text";
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"compare fast slow", 1, "Regression: 1 slower"},
      {"compare fast slow --json", 1, R"("verdict":"slower")"},
      {"compare fast slow --threshold 60%", 0, "1 same"},
      {"compare slow fast --markdown", 0, "### No regression found: 1 faster"},
      {"compare fast other", 3, "no case in common"},
      {"compare fast store/2.json", 2, "truncated"},
      {"compare fast store", 2, "1 same"},
      {"compare fast slow --noise nan", 2, "--noise takes a percentage"},
      {"history store slow", 0, "slower at slow"},
      {"report store --out page.HTML", 0, "2.json"},
      {"report fast --out table.csv", 0, "CSV export: table.csv"},
      {"report slow --out table.csv", 0, "CSV export: table.csv"},
      {"report fast --out mine.csv", 2, "exists and is not"},
      {"report fast --out mine.html", 2, "exists and is not"},
      {"report fast --out slow", 2, "must end in .html"},
      {"ab fast slow", 2, "not executable"},
      {"ab main HEAD", 2, "needs ./primlab in a checkout"},
      {"ab main HEAD --out store", 2, "is a file or a non-empty directory"},
  };
  for (const auto& [arguments, status, expected_text] : cases) {
    EXPECT_EQ(run_primlab(arguments), status) << arguments;
    EXPECT_THAT(standard_output + standard_error, HasSubstr(expected_text)) << arguments;
  }
}

TEST_F(Cli, AbInterleavesTwoBuildsAndSavesReports) {
  fs::create_symlink(fs::absolute("cli/faulty_primlab"), directory / "old build");
  fs::create_directory(directory / "new");
  std::ofstream(directory / "new/primlab") << R"sh(#!/bin/sh
    './old build' "$@"
    [ "$1" = list ] || sed -i 's/"real_time":[^,]*/"real_time":1e9/' ab/new/*.json)sh";
  fs::permissions(directory / "new/primlab", fs::perms::owner_all);
  EXPECT_EQ(run_primlab("ab 'old build' 'old build' tset --out ab"), 2);
  EXPECT_THAT(standard_error, HasSubstr("\nprimlab: unknown lab or problem"));
  EXPECT_EQ(run_primlab("ab 'old build' new test --variant cpu --size 1e4 --out ab"), 1) << standard_error;
  EXPECT_THAT(standard_error, HasSubstr("[old 1] every case\n[new 1] every case\n[new 2]"));
  EXPECT_THAT(standard_output, HasSubstr("slower     test/scan/cpu/f32/uniform/10000"));
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory / "ab/old")), 4);
  EXPECT_EQ(run_primlab("compare ab/new ab/old"), 0);
}

TEST_F(Cli, ReportsOutdatedDriver) {
  fs::copy_file("cli/libold_driver.so", directory / "libcuda.so.1");
  EXPECT_EQ(run_primlab("run --device gpu", "LD_LIBRARY_PATH=."), 2);
  EXPECT_THAT(standard_error, HasSubstr("driver is too old: it supports CUDA 12.4"));
}

TEST_F(Cli, ListsVariantsThatThisMachineCannotRun) {
  ASSERT_EQ(run_primlab("list --json"), 0);
  const reports::Json problem = reports::Json::parse(standard_output)["problems"][0];
  EXPECT_EQ(problem["problem"], "scan");
  EXPECT_EQ(problem["variants"].back()["name"], "cub");
  EXPECT_EQ(problem["variants"].back()["role"], "cub");
}

}  // namespace
}  // namespace cli
