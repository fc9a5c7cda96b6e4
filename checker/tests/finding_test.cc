// Tests the findings and counts that a run reports.
#include "checker/finding.h"

#include <algorithm>

#include "checker/tests/fixture.h"

namespace checker {
namespace {

TEST_F(Gather, ReportsSmallestFailingSizeAndValues) {
  const Json finding = check_as_json(make_source("if (i < n) out[i] = i == 3000 ? 1234 : in[map[i]];"))["findings"][0];
  EXPECT_EQ(finding["size"], 3001);
  EXPECT_THAT(finding["message"].get<std::string>(),
              ::testing::MatchesRegex(R"(out\[3000\] should be .* but is 1234)"));
  EXPECT_THAT(
      finding["input_values"].get<std::vector<std::string>>(),
      ::testing::ElementsAre(HasSubstr("in[2993..3000] = "), HasSubstr("map[2993..3000] = "), "input n = 3001"));
}

TEST_F(Gather, CountsSectorsByLine) {
  const Json counts = check_as_json(make_source())["counts"];
  EXPECT_EQ(counts["launches"], 1);
  EXPECT_EQ(counts["global_bytes"], 12 * 4096);
  EXPECT_GT(counts["parallelism"], 2048);
  EXPECT_EQ(counts["atomic_contention"], 0);
  const Json store_counts = counts["lines"][1];
  EXPECT_EQ(store_counts["line"], 4);
  EXPECT_EQ(store_counts["operation"], "global store");
  EXPECT_EQ(store_counts["sectors"], 512);
}

TEST_F(Gather, SerialFilePassesWithANoteOutsideACourse) {
  const Json outcome = check_as_json(make_source("if (i == 0) for (; i < n; ++i) out[i] = in[map[i]];"));
  EXPECT_EQ(outcome["verdict"], "passed");
  EXPECT_EQ(outcome["parallelism"], Json({{"size", 1'200'007}, {"value", 1}, {"minimum", 32}, {"serial", true}}));
  EXPECT_THAT(outcome["notes"].dump(), HasSubstr("The computation is serial"));
}

TEST_F(Gather, ParallelismIsJudgedAtALargerSizeIfThreadsHaveLongChunks) {
  const Json outcome =
      check_as_json(make_source("for (size_t j = i * 512; j < n && j < (i + 1) * 512; ++j) out[j] = in[map[j]];"));
  EXPECT_EQ(outcome["counts"]["parallelism"], 8);
  EXPECT_EQ(outcome["parallelism"]["size"], 70'001);
  EXPECT_EQ(outcome["parallelism"]["serial"], false);
  EXPECT_EQ(outcome["notes"], Json::array());
}

TEST_F(Gather, ReportsExceededLimitsAndCrashesAsFindings) {
  expect_finding(make_source("", "for (volatile int forever = 1; forever;) {}"), "timeout", "limit of 2 s",
                 Json::array({7}));
  expect_finding(make_source("", "while (true) puts(\"again and again and again\");"), "timeout",
                 "printed more than 16 MiB");
  expect_finding(make_source("", "while (true) memset(malloc(1 << 24), 1, 1 << 24);"), "crash", "512 MiB");
  expect_finding(make_source("", "*static_cast<volatile int*>(nullptr) = 1;"), "crash", "Segmentation fault",
                 Json::array({7}));
  expect_finding(make_source("", "throw std::bad_alloc();"), "crash", "exception");
  expect_finding(make_source("", "puts(\"{\\\"verdict\\\": \\\"passed\\\"}\"); exit(0);"), "crash", "status 0");
}

TEST_F(Gather, ReportsOnlyTheFailureAfterWhichTheFileExits) {
  expect_finding(make_source("", "gather<<<1, 2048>>>(in, map, out, n); if (cudaGetLastError()) exit(1);"),
                 "cuda-error", "2048");
}

TEST(FindingJson, AcceptsOnlyTheKindsInTheTable) {
  for (const FindingKind kind : support::kFindingKinds.list_values()) {
    EXPECT_EQ(Json(Finding{.kind = kind}).get<Finding>().kind, kind);
  }
  for (const Json& invalid_kind : {Json("passed"), Json("Race"), Json(""), Json(4)}) {
    Json finding = Finding{};
    finding["kind"] = invalid_kind;
    EXPECT_THROW(finding.get<Finding>(), Json::exception) << invalid_kind;
  }
}

TEST_F(Gather, ReportsMissingLibrariesAsUnsupported) {
  expect_finding("extern \"C\" int cublasInit();\n" + make_source("", "cublasInit();"), "unsupported", "cublasInit");
  expect_finding("#include <cudnn.h>\n" + make_source(), "unsupported", "cudnn.h");
}

TEST_F(Gather, RerunsOneCaseWithItsWholeOutput) {
  const Json outcome = check_as_json(make_source("if (i < n) out[i] = in[map[i]], printf(\"element %d\\n\", int(i));"),
                                     "gather.cu", {"--size", "1000", "--input", "repeats"});
  EXPECT_EQ(outcome["verdict"], "passed");
  EXPECT_EQ(outcome["largest_verified_size"], 1000);
  EXPECT_EQ(std::ranges::count(outcome["output"].get<std::string>(), '\n'), 1000);
}

TEST_F(Gather, PrintsSourceLineAndRemovesEscapeSequences) {
  const std::string text =
      run_check("permutation/gather", save_file(make_source("out[i] = in[0];", "puts(\"\\033[2J\");"))).output;
  EXPECT_THAT(text, HasSubstr("gather.cu:4: out-of-bounds: thread "));
  EXPECT_THAT(text, HasSubstr("     4 | out[i] = in[0];\n"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

}  // namespace
}  // namespace checker
