// Tests the encodings, headers, macros and build errors of a checked file.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <regex>

#include "checker/submission.h"
#include "checker/tests/fixture.h"

namespace checker {
namespace {

// Returns the bytes of `text` in `byte_order`, after a byte order mark.
std::string encode_utf16(const std::u16string& text, std::endian byte_order) {
  std::string bytes;
  for (const char16_t code_unit : u'\ufeff' + text) {
    const auto low = static_cast<char>(code_unit & 0xff);
    const auto high = static_cast<char>(code_unit >> 8);
    bytes += byte_order == std::endian::little ? std::string{low, high} : std::string{high, low};
  }
  return bytes;
}

TEST_F(Gather, BomCrlfLatin1AndUnusualPathGiveTheSameFindings) {
  const std::string faulty_source = make_source("if (i <= n) out[i] = i < n ? in[map[i]] : 0;");
  Json findings = check_as_json(faulty_source)["findings"];
  ASSERT_EQ(findings[0]["lines"], Json::array({4}));
  const std::string windows_source =
      "\xef\xbb\xbf" + std::regex_replace(faulty_source, std::regex("\n"), " // caf\xe9\r\n");
  const Json outcome = check_as_json(windows_source, "Th\u00e8se \"1\" $(x)/my `file`.CU");
  findings[0]["locations"][0]["file"] = outcome["file"];
  EXPECT_EQ(outcome["findings"], findings);
}

TEST_F(Gather, DecodesUtf16InEitherByteOrder) {
  for (const std::endian byte_order : {std::endian::little, std::endian::big}) {
    EXPECT_EQ(Submission(save_file(encode_utf16(u"// caf\u00e9 \U0001f600\r\nint x;\r\n", byte_order))).text(),
              "// caf\u00e9 \U0001f600\nint x;\n");
  }
}

TEST_F(Gather, EmptiesOnlyALeadingCellMagic) {
  EXPECT_EQ(Submission(save_file("%%writefile sum.cu\r\nint x;\r\n")).text(), "\nint x;\n");
  EXPECT_EQ(Submission(save_file("\xef\xbb\xbf\n%%cuda -c \"-O2\"\nint x;")).text(), "\n\nint x;");
  EXPECT_EQ(Submission(save_file("int x;\n%%cuda\n")).text(), "int x;\n%%cuda\n");
}

TEST_F(Gather, JudgesAUtf16NotebookCellAndItsHeaderWithOriginalLineNumbers) {
  save_file(encode_utf16(u"%%writefile bound.h\n#define BOUND (n + 1)\n", std::endian::big), "notebook/bound.h");
  const std::string cell =
      "%%writefile gather.cpp\n#include \"bound.h\"\n" + make_source("if (i < BOUND) out[i] = i < n ? in[map[i]] : 0;");
  const fs::path file = save_file(encode_utf16({cell.begin(), cell.end()}, std::endian::little), "notebook/gather.cpp");
  const process::Result result = process::run({"./primlab", "check", file, "--device", "emulator"}, kLimits);
  EXPECT_THAT(result.output, HasSubstr("gather.cpp:6: out-of-bounds: "));
  EXPECT_THAT(result.output, HasSubstr("     6 | if (i < BOUND)"));
}

TEST_F(Gather, NamesTheHeaderOfAFindingAndAppliesIncludeDirectoriesAndMacros) {
  const fs::path header =
      save_file("// A comment.\r\n__device__ void store(float* out, size_t i) { out[i + OFFSET] = 0; }\r\n",
                "my $(headers), 1/store.cuh");
  const fs::path file = save_file("#include <store.cuh>\n" + make_source("if (i < n) store(out, i);"));
  std::vector<std::string> options{"-I", header.parent_path(), "-DOFFSET=sizeof(char[1]) + (0, 0)", "--size", "1"};
  EXPECT_THAT(run_check("permutation/gather", file, options).output,
              ::testing::AllOf(HasSubstr(header.string() + ":2: out-of-bounds: "),
                               HasSubstr("     2 | __device__ void store(")));
  options.emplace_back("--json");
  const Json finding = Json::parse(run_check("permutation/gather", file, options).output)["findings"][0];
  EXPECT_EQ(finding["locations"], Json::array({{{"file", header}, {"line", 2}}}));
  EXPECT_EQ(finding["lines"], Json::array({5}));
}

TEST_F(Gather, NamesAHeaderInAParentDirectory) {
  save_file("__device__ void store(float* out, size_t i) { out[i] = 0; }\n", "store.cuh");
  const fs::path file = save_file("#include \"../store.cuh\"\n" + make_source("store(out, i);"), "child/gather.cu");
  EXPECT_THAT(
      run_check("permutation/gather", file, {"--size", "1"}).output,
      ::testing::AllOf(HasSubstr("child/../store.cuh:1: out-of-bounds: "), HasSubstr("1 | __device__ void store(")));
}

TEST_F(Gather, NamesTheHeaderOfACompileError) {
  const fs::path header = save_file("\nint value = nope;\n", "own directory/value.h");
  const Json finding = check_as_json("#include \"value.h\"\n" + make_source(), "own directory/g.cu")["findings"][0];
  EXPECT_EQ(finding["locations"], Json::array({{{"file", header}, {"line", 2}}}));
}

TEST_F(Gather, RegistersSolveUnlessTheFileExpandsTheVariantMacro) {
  const std::vector<std::string> options{"--size", "5"};
  EXPECT_EQ(check_as_json(make_source() + "#if 0\nPRIMLAB_VARIANT(solve);\n#endif\n", "g.cu", options)["verdict"],
            "passed");
  EXPECT_EQ(check_as_json("#include <cstdio>\nnamespace lab {\n" + make_source() + "PRIMLAB_VARIANT(solve);\n}\n",
                          "g.cu", options)["verdict"],
            "passed");
}

TEST_F(Gather, AcceptsWhatNeedsTheIndirectHeadersOfCudaRuntime) {
  EXPECT_EQ(
      check_as_json(make_source("if (i < n) out[i] = in[map[i]];", "n = std::max<size_t>(n, 1); [] __device__ {};"),
                    "g.cu", {"--size", "5"})["verdict"],
      "passed");
  expect_finding("using namespace std; int beta;\n" + make_source("", "beta = 1;"), "compile-error", "ambiguous");
}

TEST_F(Gather, ReportsCauseOfCompileError) {
  expect_finding(make_source("out[i] = nope;"), "compile-error", "nope", Json::array({4}));
  expect_finding(make_source("out[0] = rand();"), "compile-error", "__host__ function", Json::array({4}));
  expect_finding("int main() {}", "compile-error", "no solve function");
  expect_finding("void solve(int) {}", "compile-error", "wrong parameters");
}

TEST_F(Gather, RejectsInvalidFileWithOneLineError) {
  const std::vector<std::pair<fs::path, std::string>> cases{
      {"missing.cu", "No such file"},
      {"bench", "directory"},
      {save_file(" \r\n", "empty.cu"), "empty"},
      {save_file(std::string("\x7f"
                             "ELF\0",
                             5),
                 "binary.cu"),
       "binary"},
      {save_file("\xff\xfe", "empty-utf16.cu"), "empty"},
      {save_file("%%cuda", "magic-only.cu"), "empty"},
      {save_file("\xef\xbb\xbf" + std::string((1 << 20) + 1, '/'), "large-with-bom.cu"), "larger than 1 MiB"},
      {save_file(std::string(2 << 20, '/'), "large.cu"), "larger than 1 MiB"},
  };
  for (const auto& [file, expected_message] : cases) {
    const process::Result result = run_check("permutation/gather", file);
    EXPECT_EQ(WEXITSTATUS(result.wait_status), 2);
    EXPECT_THAT(result.output, HasSubstr(expected_message));
    EXPECT_EQ(std::ranges::count(result.output, '\n'), 1);
  }
}

TEST_F(Gather, UnsupportedHostCompilerIsAnEnvironmentError) {
  const fs::path toolchain_bin = fs::path(std::getenv("PRIMLAB_TOOLCHAIN")) / "bin";
  const fs::path unsupported_gxx =
      save_file("#!/bin/sh\nexec " + (toolchain_bin / "g++").string() + " -U__GNUC__ -D__GNUC__=99 \"$@\"\n",
                "unsupported-gcc/g++");
  fs::permissions(unsupported_gxx, fs::perms::owner_all);
  const fs::path file = save_file(make_source());
  const auto check_with_host_compiler = [&](const fs::path& host_compiler) {
    return process::run({"/usr/bin/env", "--unset=PRIMLAB_TOOLCHAIN",
                         "PATH=" + toolchain_bin.string() + ":/usr/bin:/bin", "NVCC_CCBIN=" + host_compiler.string(),
                         "./primlab", "check", "permutation/gather", file, "--device", "emulator"},
                        kLimits);
  };
  const process::Result rejected_result = check_with_host_compiler(unsupported_gxx);
  EXPECT_EQ(WEXITSTATUS(rejected_result.wait_status), 2);
  EXPECT_THAT(rejected_result.output, HasSubstr("set NVCC_CCBIN"));
  EXPECT_THAT(check_with_host_compiler(toolchain_bin / "g++").output, HasSubstr("passed"));
}

TEST_F(Gather, RefersAWholeProgramToExec) {
  const fs::path file = save_file("int main() {}\n", "hello.cu");
  const process::Result result = process::run({"./primlab", "check", file}, kLimits);
  EXPECT_EQ(WEXITSTATUS(result.wait_status), 2);
  EXPECT_THAT(result.output, HasSubstr("run it with: primlab exec " + file.string()));
}

TEST_F(Gather, RejectsInvalidOptions) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--size", "2^25"}, "between 1 and 16777217"},
      {{"--input", "nope"}, "uniform, repeats, reversed"},
      {{"-I", "missing"}, "is not a directory"},
      {{"-D", "1=2"}, "NAME=VALUE"},
  };
  for (const auto& [options, expected_message] : cases) {
    const process::Result result = run_check("permutation/gather", save_file(make_source()), options);
    EXPECT_EQ(WEXITSTATUS(result.wait_status), 2);
    EXPECT_THAT(result.output, HasSubstr(expected_message));
  }
}

}  // namespace
}  // namespace checker
