// Tests which sizes a file is tested at, and how the budgets and the tolerance affect its verdict.
#include <algorithm>
#include <cmath>
#include <random>

#include "checker/cost_model.h"
#include "checker/exercise.h"
#include "checker/judge.h"
#include "checker/tests/fixture.h"
#include "checker/timing.h"
#include "support/errors.h"

namespace checker {
namespace {

// A fixture that judges submissions in this process, against a problem whose size limits are set by each test.
class SizeLimit : public Gather {
 protected:
  static void copy_floats(const float* in, float* out, std::size_t n) { std::copy_n(in, n, out); }

  static bench::Case make_copy_case(const bench::CaseSpec& spec) {
    return bench::make_case(spec, copy_floats, bench::Input<float>{"in", spec.size, bench::uniform<float>},
                            bench::Output<float>{"out", spec.size}, bench::Value{"n", spec.size});
  }

  // Judges a file whose `solve` has the body `host_code`, and whose kernel copies element `i` if `condition` holds.
  [[nodiscard]] Outcome judge_copy(const std::string& condition,
                                   const std::string& host_code = "copy<<<(n + 255) / 256, 256>>>(in, out, n);") const {
    const Submission submission(
        save_file("__global__ void copy(const float* in, float* out, size_t n) {\n"
                  "  size_t i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                  "  if (" +
                  condition +
                  ") out[i] = in[i];\n}\n"
                  "void solve(const float* in, float* out, size_t n) { " +
                  host_code + " }\n"));
    return judge_submission(problem, submission, {.rules = {.allow_host_work = false}}, Isolation(Isolation::kNone));
  }

  bench::Problem problem{.lab = "private", .name = "copy", .default_dtype = "f32", .make_case = {make_copy_case}};
};

TEST_F(SizeLimit, SizesAscendToTheSmallerLargestSize) {
  std::mt19937 random(1);
  for (std::size_t trial = 1; trial <= 600; ++trial) {
    const std::size_t max_size = trial <= 300 ? trial : 1 + random() % 8000;
    problem.exercise.largest_size = max_size + (trial % 2 == 0 ? 0 : random() % 8000);
    problem.largest_size = max_size + (trial % 2 == 0 ? random() % 8000 : 0);
    const std::vector<std::size_t> sizes = list_checked_sizes(problem);
    ASSERT_EQ(sizes.front(), 1U);
    ASSERT_EQ(sizes.back(), max_size);
    ASSERT_EQ(std::ranges::adjacent_find(sizes, std::greater_equal()), sizes.end());
    ASSERT_THAT(list_large_sizes(problem), ::testing::IsEmpty());
    ASSERT_EQ(get_timed_size(problem), problem.largest_size);
  }
  problem.exercise.largest_size = 0;
  EXPECT_THROW(list_checked_sizes(problem), support::UsageError);
}

TEST_F(SizeLimit, AFileIsTestedAndCountedOnlyUpToLargestSize) {
  problem.exercise.largest_size = 1000;
  const Outcome outcome = judge_copy("i < n && i < 1000");
  EXPECT_EQ(outcome.get_verdict(), Verdict::kPassed);
  EXPECT_EQ(*outcome.tested_sizes.rbegin(), 1000U);
  EXPECT_EQ(outcome.max_correct_size, 1000U);
  EXPECT_EQ(outcome.counts.value_or(CallCounts{}).size, 1000U);
}

TEST_F(SizeLimit, AFailureAtLargestSizeLowersTheMaxCorrectSize) {
  problem.largest_size = 1000;
  const Outcome outcome = judge_copy("i < n && i < 999");
  EXPECT_EQ(outcome.get_verdict(), Verdict::kFailed);
  EXPECT_EQ(outcome.max_correct_size, 999U);
}

TEST_F(SizeLimit, ASingleSizeSupportsALargeGridAndDetectsHostOnlyWork) {
  problem.exercise.largest_size = 1;
  const Outcome large_grid = judge_copy("i < n", "copy<<<4096, 256>>>(in, out, n);");
  EXPECT_EQ(large_grid.get_verdict(), Verdict::kPassed);
  EXPECT_THAT(large_grid.tested_sizes, ::testing::ElementsAre(1U));
  const Outcome host_only = judge_copy("i < n", "cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);");
  EXPECT_TRUE(std::ranges::contains(host_only.findings, FindingKind::kNotAllowed, &Finding::kind));
}

TEST_F(SizeLimit, LargeSizesEndAtLargestSize) {
  EXPECT_EQ(list_large_sizes(problem).back(), (1U << 24) + 1);
  problem.largest_size = 400'000;
  EXPECT_THAT(list_large_sizes(problem), ::testing::ElementsAre(300'007, 400'000));
  const Outcome outcome = judge_copy("i < n && i < 262144");
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].size, 262'145U);
}

TEST_F(SizeLimit, AQuadraticFilePassesUpToTheSizeThatTheBudgetCovers) {
  const Outcome outcome =
      judge_copy("i < n && [=] { float sum = 0; for (size_t j = 0; j < n; ++j) sum += in[j]; return sum == sum; }()");
  EXPECT_EQ(outcome.get_verdict(), Verdict::kPassed);
  EXPECT_EQ(outcome.max_correct_size, 5003U);
  EXPECT_THAT(outcome.notes, ::testing::ElementsAre(HasSubstr("largest size verified on the emulator is 5003")));
}

TEST_F(SizeLimit, ALargeSizeThatExceedsTheMemoryLimitDoesNotFailTheFile) {
  const Outcome outcome = judge_copy(
      "i < n",
      "if (n > 1000000) while (true) memset(malloc(1 << 24), 1, 1 << 24); copy<<<(n + 255) / 256, 256>>>(in, out, n);");
  EXPECT_EQ(outcome.get_verdict(), Verdict::kPassed);
  EXPECT_EQ(outcome.max_correct_size, 300'007U);
}

TEST_F(SizeLimit, AnInfiniteLoopAtALargeSizeIsATimeoutWithItsLine) {
  const Outcome outcome =
      judge_copy("i < n && [=] { for (unsigned k = 0; i == 100000; ++k) out[k % 2] = k; return true; }()");
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].kind, FindingKind::kTimeout);
  EXPECT_THAT(outcome.findings[0].lines, ::testing::ElementsAre(3));
  EXPECT_EQ(outcome.max_correct_size, 70'001U);
}

TEST_F(SizeLimit, AFewUlpsPassAndMoreAreReportedAsRounding) {
  problem.largest_size = 1000;
  const auto judge_scaled = [&](const std::string& factor) {
    return judge_copy("i < n && (out[i] = in[i] * " + factor + ", false)");
  };
  EXPECT_EQ(judge_scaled("1.0000002f").get_verdict(), Verdict::kPassed);
  EXPECT_THAT(judge_scaled("1.00001f").findings.at(0).message, HasSubstr("rounding is the only difference"));
  EXPECT_THAT(judge_scaled("(i < 500 ? 1.00001f : 2)").findings.at(0).message, ::testing::Not(HasSubstr("rounding")));
}

TEST(CostModel, ExtrapolatesAConstantPlusAPower) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double constant = std::uniform_real_distribution(0.0, 1e7)(random);
    const double exponent = std::uniform_real_distribution(1.0, 2.0)(random);
    const auto compute_cost = [&](std::size_t size) {
      return constant + std::pow(static_cast<double>(size), exponent);
    };
    CostModel model(1);
    for (const std::size_t size : {1U, 5000U, 70'000U}) model.record_cost(size, compute_cost(size));
    ASSERT_NEAR(model.predict_cost(1 << 24) / compute_cost(1 << 24), 1, 0.01);
    ASSERT_EQ(model.predict_cost(4096), compute_cost(5000));
  }
}

}  // namespace
}  // namespace checker
