// Tests the parts of the executor that need no compiler. try-commands tests the commands.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "checker/nvcc.h"
#include "executor/link_library.h"
#include "executor/nvcc_arguments.h"
#include "executor/run_protocol.h"
#include "support/dependency_stamp.h"
#include "support/errors.h"
#include "support/temporary_directory.h"

namespace executor {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Words = std::vector<std::string>;

TEST(NvccArguments, RetargetingRemovesEachArchitectureAndKeepsTheRestInOrder) {
  const std::vector<Words> removed_arguments{{"-arch=native"},
                                             {"-arch", "sm_52"},
                                             {"--gpu-code=sm_80"},
                                             {"-gencode", "arch=compute_60,code=sm_60"},
                                             {"--generate-code=arch=compute_75,code=[compute_75,sm_75]"},
                                             {"-ccbin", "g++"},
                                             {"-dlto"}};
  const std::vector<Words> kept_arguments{
      {"arch"}, {"-o", "-arch"}, {"-Xcompiler", "-code"}, {"-Darch=1"}, {"-O"}, {"-O3"}, {"a b.cu"},
      {""},     {"-I", "-ccbin"}};
  std::mt19937 generator(1);
  for (int trial = 0; trial < 200; ++trial) {
    Words words;
    Words expected_words{"-Xcompiler=-g1"};
    expected_words.append_range(checker::list_emulator_device_flags());
    expected_words.emplace_back("-Xcompiler=-fno-optimize-sibling-calls");
    for (int count = 0; count < 8; ++count) {
      const bool is_kept = generator() % 2 == 0;
      const std::vector<Words>& choices = is_kept ? kept_arguments : removed_arguments;
      const Words& argument = choices[generator() % choices.size()];
      words.append_range(argument);
      if (is_kept) expected_words.append_range(argument);
    }
    ASSERT_EQ(retarget_to_emulator(words, /*keeps_host_compiler=*/false), expected_words);
  }
}

TEST(NvccArguments, DebugOptionsReplaceLineInformation) {
  EXPECT_THAT(
      retarget_to_emulator(Words{"-g", "-G", "-lineinfo", "-ccbin", "g++"}, /*keeps_host_compiler=*/true),
      ElementsAre(testing::HasSubstr("compute_90"), testing::HasSubstr("sibling"), "-g", "-G", "-ccbin", "g++"));
}

TEST(NvccArguments, RejectsAMissingValue) {
  EXPECT_THROW(parse_nvcc_arguments(Words{"a.cu", "-I"}), support::UsageError);
}

TEST(DependencyFile, UnescapesThePrerequisitesOfTheFirstRule) {
  EXPECT_THAT(support::parse_dependency_file("a.o : a.cu \\\n    my\\ value.h\\\n \\#$$.h\n\nother.h:\n"),
              ElementsAre("a.cu", "my value.h", "#$.h"));
}

TEST(DependencyStamp, IsCurrentOnlyWhileTheContentsAreThoseThatTheStepRead) {
  const support::TemporaryDirectory directory;
  const fs::path stamp_path = directory.path() / "stamp";
  const fs::path header_path = directory.path() / "my value.h";
  EXPECT_FALSE(support::is_stamp_current(stamp_path));
  std::ofstream(header_path) << "1";
  const auto write_time = fs::last_write_time(header_path);
  support::write_stamp(stamp_path, {header_path}, write_time);
  EXPECT_FALSE(support::is_stamp_current(stamp_path));
  support::write_stamp(stamp_path, {header_path}, write_time + std::chrono::seconds(1));
  EXPECT_TRUE(support::is_stamp_current(stamp_path));
  std::ofstream(header_path) << "2";
  fs::last_write_time(header_path, write_time);
  EXPECT_FALSE(support::is_stamp_current(stamp_path));
  fs::remove(header_path);
  EXPECT_FALSE(support::is_stamp_current(stamp_path));
}

TEST(LinkLibrary, FindsFunctionsInHeadersAndSymbolTables) {
  using namespace std::string_view_literals;
  EXPECT_THAT(
      scan_function_names("cublasStatus_t cublasCreate_v2 (int current); cube(1); my_cuFunction();\0cuInit\0"sv),
      ElementsAre("cuInit", "cublasCreate_v2"));
}

TEST(ThreadIndex, ParsesOnlyTwoIndicesWithinRange) {
  EXPECT_EQ(parse_thread_index("5000000000:1023"), (emulator::ThreadIndex{5'000'000'000, 1023}));
  for (const char* text : {"", "1", "1:", ":1", "1:1024", "-1:0", "1:2:3", "1:2 ", "99999999999999999999:0"}) {
    EXPECT_FALSE(parse_thread_index(text)) << text;
  }
}

}  // namespace
}  // namespace executor
