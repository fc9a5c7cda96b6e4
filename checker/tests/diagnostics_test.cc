#include "checker/diagnostics.h"

#include "checker/tests/fixture.h"

namespace checker {
namespace {

BuildDiagnosis diagnose_output(bool succeeded, const std::string& output) {
  return diagnose_build({succeeded, output}, [](std::string_view file) { return !file.starts_with("/cuda/"); });
}

TEST(Diagnostics, LocatesAnErrorInALibraryAtTheUsersInstantiation) {
  const BuildDiagnosis diagnosis = diagnose_output(false, R"log(a.cu(2): warning #177-D: variable "x" is unused
    printf("b.cu(1): error: no"); int x;
/cuda/scan.h(7): error: no operator "+" matches
          detected during:
            instantiation of "void f()" at line 9
            instantiation of "void g()" at line 12 of my (1).cu
a.cu(20): error: a later error
)log");
  ASSERT_EQ(diagnosis.findings.size(), 1U);
  EXPECT_EQ(diagnosis.findings[0].message, "no operator \"+\" matches");
  EXPECT_THAT(diagnosis.findings[0].locations, ::testing::ElementsAre(Location{"my (1).cu", 12}));
}

TEST(Diagnostics, ParsesTheHostCompilerAndPtxas) {
  EXPECT_THAT(
      diagnose_output(
          false, "In file included from /cuda/a.h:3,\n                 from b.cu:5:\n/cuda/c.h:1:2: error: #error no\n")
          .findings.at(0)
          .locations,
      ::testing::ElementsAre(Location{"b.cu", 5}));
  EXPECT_EQ(diagnose_output(false, "ptxas error   : too much shared data\n").findings.at(0).message,
            "too much shared data");
  EXPECT_EQ(diagnose_output(false, "ptxas a.ptx, line 3; error   : Unknown modifier\n").findings.at(0).message,
            "Unknown modifier");
  EXPECT_EQ(diagnose_output(false, std::string(1 << 20, 'x')).findings.at(0).kind, FindingKind::kCompileError);
}

TEST(Diagnostics, ReportsOnlyTheWarningsThatMeanBrokenCode) {
  const auto diagnose_warning = [](int number) {
    const std::string line = "a.cu(3): warning #" + std::to_string(number) + "-D: text\n";
    return diagnose_output(true, line + line);
  };
  for (const int number : {20011, 20013, 20014, 20015, 20091, 20092, 20093, 20094, 20095, 20096}) {
    EXPECT_EQ(diagnose_warning(number).findings.size(), 1U) << number;
    EXPECT_EQ(diagnose_warning(number).can_run, 20091 <= number && number <= 20093) << number;
  }
  for (const int number : {177, 550, 20012, 20208}) {
    EXPECT_THAT(diagnose_warning(number).findings, ::testing::IsEmpty());
  }
}

}  // namespace
}  // namespace checker
