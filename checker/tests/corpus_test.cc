// Checks each file of the corpus and each example of the labs against its label.
#include <algorithm>
#include <set>

#include "checker/tests/fixture.h"

namespace checker {
namespace {

std::vector<fs::path> list_corpus_files() {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator("checker/corpus")) {
    if (entry.path().extension() == ".cu") files.push_back(entry.path());
  }
  for (const auto& entry : fs::recursive_directory_iterator("labs")) {
    if (entry.path().parent_path().filename() == "examples") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

class Corpus : public ::testing::TestWithParam<fs::path> {};

// Line 1 of a file names its problem, and line 2 the expected finding kind or "passed". A finding of that kind must
// report each line that ends with "<- here".
TEST_P(Corpus, VerdictMatchesLabel) {
  std::ifstream file(GetParam());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  const auto parse_label = [&](std::size_t line) { return lines.at(line).substr(lines.at(line).find(": ") + 2); };
  std::set<unsigned> marked_lines;
  for (unsigned i = 0; i < lines.size(); ++i) {
    if (lines[i].ends_with("<- here")) marked_lines.insert(i + 1);
  }

  const process::Result result = run_check(parse_label(0), GetParam(), {"--json"});
  const Json outcome = Json::parse(result.output);
  const bool expects_pass = parse_label(1) == "passed";
  ASSERT_EQ(outcome["verdict"], expects_pass ? "passed" : "failed") << outcome;
  EXPECT_EQ(WEXITSTATUS(result.wait_status), expects_pass ? 0 : 1);
  if (expects_pass) {
    EXPECT_EQ(outcome["parallelism"]["serial"], false) << outcome;
  }
  bool has_expected_finding = expects_pass;
  for (const Json& finding : outcome["findings"]) {
    if (finding["kind"] != parse_label(1)) continue;
    has_expected_finding = true;
    for (const Json& line : finding["lines"]) marked_lines.erase(line.get<unsigned>());
  }
  EXPECT_TRUE(has_expected_finding && marked_lines.empty()) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Check, Corpus, ::testing::ValuesIn(list_corpus_files()),
                         [](const auto& test_info) { return test_info.param.stem().string(); });

}  // namespace
}  // namespace checker
