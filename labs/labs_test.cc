// Tests that each problem is consistent with its declaration, and verifies each variant that runs without a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <bit>
#include <random>

#include "bench/harness/dataset.h"
#include "bench/harness/measure.h"
#include "bench/harness/plan.h"
#include "bench/harness/trial.h"
#include "bench/harness/validation.h"
#include "labs/common/simd/ordered_bits.h"
#include "labs/common/simd/targets.h"
#include "reference/sort.h"
#include "support/errors.h"

namespace problems {
namespace {

using bench::get_registered_problems;
using bench::Problem;

// Expects both tuned CPU variants to verify, on each compiled instruction set that this CPU supports, for the cases
// that `request` selects. A non-empty `input` replaces their input, and so can be one that only an exercise uses.
void expect_simd_variants_verified(bench::Request request, std::string_view input = "") {
  const int original_thread_count = omp_get_max_threads();
  omp_set_num_threads(3);  // Gives ranges of unequal lengths and alignments, whatever the number of cores.
  request.variants = {"cpu-simd*"};
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  bench::BenchmarkRunner harness({.samples = 1}, std::nullopt);
  int verified_count = 0;
  for (bench::Job& job : plan_jobs(get_registered_problems(), request, bench::Processor::kCpu)) {
    if (!job.skip_reason.empty()) continue;
    if (!input.empty()) job.spec.input = input;
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      const reports::Json row = harness.measure(job)[0];
      EXPECT_EQ(row["verified"], true) << hwy::TargetName(target) << ' ' << row;
      ++verified_count;
    }
  }
  EXPECT_GT(verified_count, 0);
  hwy::SetSupportedTargetsForTest(0);
  omp_set_num_threads(original_thread_count);
}

// Runs each job that `request` selects, and expects at least one to run and all to pass verification.
void expect_request_verified(const bench::Request& request) {
  bench::BenchmarkRunner harness({.samples = 1}, std::nullopt);
  int verified_count = 0;
  for (const bench::Job& job : plan_jobs(get_registered_problems(), request, bench::Processor::kEmulator)) {
    if (!job.skip_reason.empty()) continue;
    const reports::Json row = harness.measure(job)[0];
    EXPECT_EQ(row["verified"], true) << row;
    ++verified_count;
  }
  EXPECT_GT(verified_count, 0);
}

class ProblemTest : public ::testing::TestWithParam<std::size_t> {
 protected:
  // Calls expect_request_verified() for this problem, with a new seed.
  void expect_jobs_verified(bench::Request request) {
    request.targets = {problem.full_name()};
    request.seed = random_engine();
    expect_request_verified(request);
  }

  const Problem& problem = get_registered_problems()[GetParam()];
  std::mt19937 random_engine{static_cast<unsigned>(GetParam())};
};

TEST_P(ProblemTest, DeclaresStandardVariants) {
  std::vector<std::string_view> variant_names;
  std::ranges::transform(problem.variants, std::back_inserter(variant_names), &bench::Variant::name);
  EXPECT_THAT(variant_names, ::testing::IsSupersetOf(
                                 {"cpu", "cpu-parallel", "cpu-simd", "cpu-simd-parallel", "kernel", "thrust", "prim"}));
  // CUB has no algorithm on matrices.
  EXPECT_EQ(std::ranges::contains(variant_names, "cub"), problem.lab != "tiling");
}

TEST_P(ProblemTest, OracleMatchesDeclaredExample) {
  const bench::Dataset example(problem.create_case({.dtype = problem.default_dtype, .input = bench::kExampleInput}));
  for (const bench::Array& array : example.call().arrays) {
    EXPECT_TRUE(!array.is_read() || problem.example.given.contains(array.name)) << array.name;
    EXPECT_TRUE(!array.is_written() || problem.example.expect.contains(array.name)) << array.name;
  }
  bench::HostDevice host_device;
  EXPECT_NO_THROW(bench::Trial(example.call().oracle, host_device).run(example));
}

TEST_P(ProblemTest, HasAValidDeclarationAndStatesEachTolerance) {
  Problem declaration = problem;
  EXPECT_NO_THROW(bench::complete_problem(declaration));
  for (const std::string_view dtype : problem.dtypes()) {
    for (const std::string_view input : problem.inputs()) {
      if (!dtype.starts_with('f') && std::ranges::contains(problem.float_inputs, input)) continue;
      const bench::Case call = problem.create_case({.dtype = dtype, .input = input, .size = 100});
      for (const bench::Array& array : call.arrays) EXPECT_FALSE(array.tolerance.is_estimated) << array.name << input;
    }
  }
}

TEST_P(ProblemTest, CpuVariantsVerifyForEveryTypeAndInput) {
  expect_jobs_verified({.variants = {"cpu*"},
                        .dtypes = {"*"},
                        .inputs = {"*"},
                        .sizes = {1, 2, 31, 33, 1023, 1025, 70'000 + random_engine() % 5000}});
}

// The small sizes surround the lengths of vectors, and the large ones are divided among threads and into several tiles.
TEST_P(ProblemTest, SimdVariantsVerifyOnEveryInstructionSet) {
  const std::vector<std::string> targets{problem.full_name()};
  const std::uint64_t seed = random_engine();
  expect_simd_variants_verified(
      {.targets = targets, .inputs = {"*"}, .sizes = {1, 15, 16, 17, 65, 98'305}, .seed = seed});
  expect_simd_variants_verified({.targets = targets,
                                 .dtypes = {"*"},
                                 .inputs = {"misaligned"},
                                 .sizes = {3, 64, 257, 270'000 + random_engine() % 5000},
                                 .seed = seed});
  for (const std::string_view input : problem.exercise.inputs) {
    expect_simd_variants_verified({.targets = targets, .dtypes = {"*"}, .sizes = {100, 66'000}, .seed = seed}, input);
  }
}

TEST_P(ProblemTest, GpuVariantsVerifyOnTheEmulatorForEveryInput) {
  // The pattern matches every name that does not start with "cpu".
  expect_jobs_verified({.variants = {"?[!p]*"}, .inputs = {"*"}, .sizes = {1, 33, 1025, 2 + random_engine() % 1000}});
}

TEST_P(ProblemTest, PrimVerifiesOnTheEmulatorForEveryType) {
  expect_jobs_verified({.variants = {"prim"}, .dtypes = {"*"}, .sizes = {1 + random_engine() % 5000}});
  if (problem.float_inputs.empty()) return;
  expect_jobs_verified(
      {.variants = {"prim"}, .dtypes = {"f*"}, .inputs = {"*"}, .sizes = {1 + random_engine() % 1000}});
}

INSTANTIATE_TEST_SUITE_P(Labs, ProblemTest, ::testing::Range<std::size_t>(0, get_registered_problems().size()),
                         [](const auto& param_info) {
                           return std::string(get_registered_problems()[param_info.param].name);
                         });

// With many threads, the parallel sort's sampling would read past a short array, into the oracle's guard page.
TEST(Labs, SortOracleStaysWithinAShortArrayOnManyThreads) {
  const int original_thread_count = omp_get_max_threads();
  omp_set_num_threads(16);
  const Problem& problem = *std::ranges::find(get_registered_problems(), "sort/keys", &Problem::full_name);
  for (const std::size_t size : {1024U, 2048U, 4096U}) {
    EXPECT_NO_THROW(bench::Dataset(problem.create_case({.dtype = "u32", .size = size})));
  }
  omp_set_num_threads(original_thread_count);
}

// Non-temporal stores and cache blocking start at 16 MiB. The warm-up calls cover maps with duplicates and with
// locality.
TEST(Labs, SimdVariantsVerifyOnArraysLargerThanTheCaches) {
  expect_simd_variants_verified({.targets = {"transform/clamped_square", "scan/exclusive", "scan/compact"},
                                 .inputs = {"misaligned"},
                                 .sizes = {(1 << 22) + 37}});
  expect_simd_variants_verified(
      {.targets = {"permutation"}, .dtypes = {"f64"}, .inputs = {"misaligned"}, .sizes = {std::size_t{1449} * 1449}});
  expect_simd_variants_verified({.targets = {"tiling/transpose"}, .sizes = {1 << 22}});
  expect_simd_variants_verified({.targets = {"sort/pairs"}, .dtypes = {"f64"}, .sizes = {(1 << 20) + 37}}, "extremes");
}

// At this size, bins exceed the kernels' shared memory, segments span several tiles, and k spans several blocks.
TEST(Labs, KernelsVerifyOnInputsThatSpanSeveralTiles) {
  const bench::Request request{
      .targets = {"reduce/histogram", "reduce/segmented_sum", "permutation/spmv", "sort/top_k"},
      .variants = {"kernel*"},
      .inputs = {"bins-2^16", "mean-1000", "power-law", "k-100000"},
      .sizes = {5003}};
  expect_request_verified(request);
}

TEST(Labs, OrderedBitsPreserveTheOrderAndTheBitsOfFloatKeys) {
  // Both zeros, both infinities, and the first and last NaN of each sign.
  std::vector<std::uint32_t> bit_patterns{0,           0x8000'0000, 0x7f80'0000, 0xff80'0000,
                                          0x7f80'0001, 0x7fff'ffff, 0xff80'0001, 0xffff'ffff};
  std::generate_n(std::back_inserter(bit_patterns), 500,
                  [engine = std::mt19937(1)]() mutable { return static_cast<std::uint32_t>(engine()); });
  for (const std::uint32_t bits : bit_patterns) {
    const auto key = std::bit_cast<float>(bits);
    ASSERT_EQ(std::bit_cast<std::uint32_t>(decode_key<float>(encode_key(key))), bits);
    for (const std::uint32_t other_bits : bit_patterns) {
      const auto other_key = std::bit_cast<float>(other_bits);
      const bool is_less = reference::is_key_less(key, other_key);
      ASSERT_EQ(encode_canonical_key(key) < encode_canonical_key(other_key), is_less) << key << ' ' << other_key;
      ASSERT_TRUE(!is_less || encode_key(key) < encode_key(other_key)) << key << ' ' << other_key;
    }
  }
}

TEST(Labs, SkipsFloatOnlyInputForIntegerTypes) {
  const auto jobs =
      plan_jobs(get_registered_problems(),
                {.targets = {"sort/keys"}, .variants = {"prim"}, .dtypes = {"u32", "f64"}, .inputs = {"unit"}},
                bench::Processor::kGpu);
  EXPECT_EQ(jobs.at(0).skip_reason, "the unit input is for f32 and f64");
  EXPECT_EQ(jobs.at(1).skip_reason, "");
}

class ProblemWithDimensionsTest : public ProblemTest {};

// The first shape has aligned rows, and partial tiles of 128. In the others, the extents are independent.
TEST_P(ProblemWithDimensionsTest, EveryVariantVerifiesOnRectangularShapes) {
  const std::vector<std::size_t> aligned_extents{132, 200, 20};
  const std::vector<std::size_t> extents{1, 2, 4, 7, 32, 33, 68, 195};
  for (int shape_index = 0; shape_index < 6; ++shape_index) {
    bench::Extents shape;
    shape.reserve(problem.dimensions.size());
    for (std::size_t i = 0; i < problem.dimensions.size(); ++i) {
      shape.push_back(shape_index == 0 ? aligned_extents.at(i) : extents[random_engine() % extents.size()]);
    }
    expect_jobs_verified(
        {.inputs = {"uniform", "misaligned"}, .shape = bench::format_shape(problem.dimensions, shape)});
  }
}

std::vector<std::size_t> list_problems_with_dimensions() {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < get_registered_problems().size(); ++index) {
    if (!get_registered_problems()[index].dimensions.empty()) indices.push_back(index);
  }
  return indices;
}

INSTANTIATE_TEST_SUITE_P(Labs, ProblemWithDimensionsTest, ::testing::ValuesIn(list_problems_with_dimensions()));

TEST(Labs, InputWildcardMatchesOnlyDeclaredInputs) {
  const auto plan_gather_jobs = [](const std::string& input) {
    return plan_jobs(get_registered_problems(),
                     {.targets = {"permutation/gather"}, .variants = {"prim"}, .inputs = {input}},
                     bench::Processor::kGpu);
  };
  EXPECT_THAT(plan_gather_jobs("*"), ::testing::Each(::testing::Field(&bench::Job::skip_reason, "")));
  EXPECT_EQ(plan_gather_jobs("zipf").at(0).skip_reason, "has no zipf input");
  EXPECT_THROW(plan_gather_jobs("z*"), support::UsageError);
}

TEST(Labs, ReduceScanAndSortHaveAtLeastThreeOptimizationSteps) {
  for (const std::string target : {"reduce/sum", "scan/inclusive", "sort/keys"}) {
    EXPECT_GE(
        plan_jobs(get_registered_problems(), {.targets = {target}, .variants = {"kernel-*"}}, bench::Processor::kGpu)
            .size(),
        3U)
        << target;
  }
}

}  // namespace
}  // namespace problems
