// Tests `record-baselines` with a mock primlab that writes its command line as the report.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/process.h"

namespace {

constexpr const char* kSetUpScript = R"sh(
  script=$PWD/reports/record-baselines
  cd "$(mktemp -d "$TEST_TMPDIR/XXXXXX")" || exit
  echo 'echo "$*" >"${@: -1}"; exit "${STATUS:-0}"' >primlab
  chmod +x primlab
  run_script() { "$script" ./primlab "my réports" "$@" || echo "status $?"; }
)sh";

std::string capture_output(const std::string& script) {
  return process::run({"bash", "-c", kSetUpScript + script},
                      {.cpu_seconds = 30, .memory_bytes = 1 << 30, .output_bytes = 1 << 20})
      .output;
}

TEST(RecordBaselines, RecordsMatchingNamesAndForwardsWildcards) {
  EXPECT_THAT(capture_output("run_script 'wide/*-sorts' && cat my*/wide/h100-sorts.json"),
              ::testing::MatchesRegex(
                  "recorded wide/h100-billion-sorts in [0-9]+ s\n"
                  "recorded wide/h100-sorts in [0-9]+ s\n"
                  R"(run sort/keys sort/pairs --variant cub,prim --dtype \* --input \* .* --device gpu .*)"));
}

TEST(RecordBaselines, KeepsTheEarlierReportIfARunFails) {
  EXPECT_EQ(capture_output(R"sh(
              mkdir "my réports" && echo earlier >"my réports/h100-keys.json"
              STATUS=1 run_script h100-keys && cat my*/h100-keys.json
            )sh"),
            "FAILED h100-keys\nstatus 1\nearlier\n");
}

TEST(RecordBaselines, RejectsAnUnknownNameBeforeRecording) {
  EXPECT_THAT(capture_output("run_script emulator h200 && ls"),
              ::testing::MatchesRegex("record-baselines: no report 'h200'; there are .*\nstatus 2\nprimlab\n"));
}

}  // namespace
