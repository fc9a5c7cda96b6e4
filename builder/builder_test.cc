// Tests the parts of the builder that need no compiler. try-directory tests the commands.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <ranges>

#include "builder/variant_files.h"
#include "support/build_steps.h"
#include "support/temporary_directory.h"

namespace builder {
namespace {

namespace fs = std::filesystem;

TEST(VariantFiles, HaveUniqueNamesAndExcludeOtherFiles) {
  const support::TemporaryDirectory directory;
  fs::create_directory(directory.path() / "old.cu");
  for (const char* name : {"kernel.cu", "Kernel (2).CU", "loop.cu", "loop.cpp", "loop.h", "problem.cc", "solution.cu",
                           "starter.cu", "._kernel.cu", "kernel.cu~", "old.cu/kernel.cu"}) {
    std::ofstream(directory.path() / name) << "int x;";
  }
  std::ofstream(directory.path() / "cpu-simd.cc") << "\xef\xbb\xbf// Vectorized.\r\nPRIMLAB_SIMD_VARIANTS(solve);";
  const std::vector<VariantFile> files = list_variant_files(directory.path());
  EXPECT_THAT(std::vector(std::from_range, files | std::views::transform(&VariantFile::name)),
              testing::ElementsAre("cpu-simd", "cpu-simd-parallel", "loop", "kernel", "kernel-2", "loop-cu"));
  EXPECT_EQ(files.front().description, "Vectorized");
  EXPECT_EQ(files.back().description, "loop.cu");
  EXPECT_EQ(files.back().processor, bench::Processor::kGpu);
}

// A handout's directory has the problem's name, from which the same name must be derived again.
TEST(NormalizedName, IsValidAndIdempotent) {
  std::mt19937 generator(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string text(generator() % 8, ' ');
    for (char& character : text) character = static_cast<char>(generator());
    const std::string name = normalize_name(text, '_');
    ASSERT_THAT(name, testing::MatchesRegex("[a-z0-9_]+"));
    ASSERT_EQ(normalize_name(name, '_'), name);
  }
}

TEST(BuildSteps, AreStaleOnlyAfterAFailureOrAChangeOfTheirOwnInputOrCommand) {
  const support::TemporaryDirectory directory;
  std::vector<support::BuildStep> steps;
  for (const char* name : {"first", "second"}) {
    const std::string input_path = directory.path() / name;
    std::ofstream(input_path) << name;
    steps.push_back({input_path + ".o", {"/bin/cp", input_path, input_path + ".o"}, {input_path}});
  }
  std::string output;
  ASSERT_FALSE(support::run_build_steps(steps, output)) << output;
  EXPECT_THAT(support::select_stale_steps(steps), testing::IsEmpty());
  std::ofstream(steps[1].input_paths[0]) << "edited";
  EXPECT_THAT(support::select_stale_steps(steps),
              testing::ElementsAre(testing::Field(&support::BuildStep::output_path, steps[1].output_path)));
  steps[0].command.emplace_back("--unknown-option");
  EXPECT_EQ(support::select_stale_steps(steps).size(), 2U);
  EXPECT_TRUE(support::run_build_steps(steps, output));
  steps[0].command.pop_back();
  EXPECT_EQ(support::select_stale_steps(steps).size(), 2U);
}

}  // namespace
}  // namespace builder
