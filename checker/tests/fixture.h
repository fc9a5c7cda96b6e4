// Runs `primlab check` on generated solutions of permutation/gather.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "reports/report.h"
#include "support/process.h"

namespace checker {

namespace fs = std::filesystem;
using reports::Json;
using ::testing::HasSubstr;

inline constexpr process::Limits kLimits{
    .cpu_seconds = 300, .memory_bytes = std::size_t{1} << 46, .output_bytes = 1 << 20};

inline process::Result run_check(const std::string& problem, const fs::path& file,
                                 const std::vector<std::string>& options = {}) {
  std::vector<std::string> command{"./primlab", "check", problem, file, "--device", "emulator"};
  command.append_range(options);
  return process::run(command, kLimits);
}

class Gather : public ::testing::Test {
 protected:
  // Returns a gather solution with `kernel_code` on line 4 and `host_code` on line 7.
  static std::string make_source(const std::string& kernel_code = "if (i < n) out[i] = in[map[i]];",
                                 const std::string& host_code = "") {
    return "#include <cstdio>\n"
           "__global__ void gather(const float* in, const unsigned* map, float* out, size_t n) {\n"
           "  size_t i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
           kernel_code +
           "\n}\n"
           "void solve(const float* in, const unsigned* map, float* out, size_t n) {\n  " +
           host_code +
           "\n"
           "  gather<<<(n + 255) / 256, 256>>>(in, map, out, n);\n}\n";
  }

  static fs::path save_file(const std::string& text, const std::string& name = "gather.cu") {
    const fs::path path = fs::path(::testing::TempDir()) / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }

  static Json check_as_json(const std::string& text, const std::string& name = "gather.cu",
                            std::vector<std::string> options = {}) {
    options.insert(options.end(), {"--json", "--time-limit", "2"});
    return Json::parse(run_check("permutation/gather", save_file(text, name), options).output);
  }

  static void expect_finding(const std::string& text, const std::string& kind, const std::string& message,
                             const Json& lines = nullptr) {
    const Json outcome = check_as_json(text);
    SCOPED_TRACE(outcome.dump());
    EXPECT_EQ(outcome["verdict"], kind == "unsupported" ? kind : "failed");
    ASSERT_EQ(outcome["findings"].size(), 1U);
    EXPECT_EQ(outcome["findings"][0]["kind"], kind);
    EXPECT_THAT(outcome["findings"][0]["message"].get<std::string>(), HasSubstr(message));
    if (!lines.is_null()) {
      EXPECT_EQ(outcome["findings"][0]["lines"], lines);
    }
  }
};

}  // namespace checker
