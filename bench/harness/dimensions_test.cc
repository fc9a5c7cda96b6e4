#include "bench/harness/dimensions.h"

#include <random>

#include "bench/harness/declaration_fixture.h"
#include "bench/harness/plan.h"

namespace bench::testing::dimensions {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::vector<Dimension> kProduct{{"rows"}, {"columns"}, {.name = "inner", .scaling = Scaling::kProportional}};

TEST(Dimensions, SplitsPowersOfTwoEvenlyAndOtherSizesUnevenly) {
  EXPECT_THAT(split_size(kProduct, 1 << 23), ElementsAre(2048, 4096, 2048));
  EXPECT_THAT(split_size(kProduct, 17'000), ElementsAre(129, 131, 139));
  EXPECT_THAT(split_size(kProduct, 1), ElementsAre(1, 1, 1));
  const std::vector<Dimension> narrow{{"rows"}, {.name = "columns", .max = 8}, {.name = "bins", .typical = 256}};
  EXPECT_THAT(split_size(narrow, 1 << 20), ElementsAre(1 << 17, 8, 256));
}

TEST(Dimensions, EverySizeAndEdgeShapeIsValidAndSplittingIsIdempotent) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Dimension> dimensions(1 + random() % 3);
    for (Dimension& dimension : dimensions) {
      dimension = {.name = "n", .min = 1 + random() % 3, .multiple_of = random() % 3 == 0 ? 4U : 1U};
      if (&dimension != &dimensions.front() && random() % 3 == 0) dimension.max = 4 + random() % 100;
    }
    const std::size_t size = 100 + random() % (std::size_t{1} << random() % 26);
    const Extents extents = split_size(dimensions, size);
    const std::size_t rounded_size = compute_size(dimensions, extents);
    ASSERT_NO_THROW(require_valid_extents(dimensions, extents));
    ASSERT_LE(rounded_size, size);
    ASSERT_GE(rounded_size, size / 4) << format_shape(dimensions, extents);
    ASSERT_EQ(split_size(dimensions, rounded_size), extents);
    for (const Extents& shape : list_edge_shapes(dimensions, size)) {
      ASSERT_NO_THROW(require_valid_extents(dimensions, shape));
      ASSERT_LE(compute_size(dimensions, shape), size);
    }
  }
}

TEST(Dimensions, EachDimensionTakesEachEdgeValue) {
  const std::vector<Extents> shapes = list_edge_shapes(kProduct, 70'001);
  for (std::size_t index = 0; index < kProduct.size(); ++index) {
    for (const std::size_t extent : {1U, 2U, 16U, 17U, 32U, 33U, 257U, 1025U}) {
      EXPECT_TRUE(std::ranges::any_of(shapes, [&](const Extents& shape) { return shape[index] == extent; })) << extent;
    }
  }
  for (const Extents& shape : shapes) EXPECT_EQ(parse_shape(kProduct, format_shape(kProduct, shape), 1), shape);
}

TEST(Dimensions, ParsesPartialShapesAndNamesInvalidOnes) {
  EXPECT_THAT(parse_shape(kProduct, "Columns = 17, rows=3", 4096), ElementsAre(3, 17, 64));
  for (const auto& [text, message] : {std::pair{"colums=3", "did you mean 'columns'"},
                                      {"rows=0", "rows is 0, but must be at least 1"},
                                      {"3x17", "NAME=INTEGER"},
                                      {"rows=1,rows=2", "gives rows twice"}}) {
    EXPECT_THAT([&] { parse_shape(kProduct, text, 1); }, ThrowsMessage<support::UsageError>(HasSubstr(message)));
  }
}

void fill_ones(int* c, int rows, int columns) { std::fill_n(c, rows * columns, 1); }

Problem declare_fill_problem() {
  Problem problem = declare_problem(
      [](const CaseSpec& spec) {
        return make_case(spec, fill_ones, Output<int>{"C", {"rows", "columns"}}, Extent<int>{"rows"},
                         Extent<int>{"columns"});
      },
      kProduct);
  problem.variants = {kCpu, kKernel};
  complete_problem(problem);
  return problem;
}

TEST(Dimensions, MessagesLabelEachIndex) {
  const auto fill_with_error = +[](int* c, int rows, int columns) {
    fill_ones(c, rows, columns);
    c[3 * columns + 16] = 0;
  };
  EXPECT_EQ(find_fault(declare_fill_problem(), fill_with_error, {.extents = {5, 17, 1}}),
            "C[row 3, column 16] should be 1 but is 0");
}

TEST(Dimensions, PlanLimitsWorkAndKeepsGivenShapesApart) {
  const std::vector<Problem> problems{declare_fill_problem()};
  EXPECT_EQ(plan_jobs(problems, {}, Processor::kGpu).at(0).spec.size, 1U << 20);
  EXPECT_EQ(plan_jobs(problems, {}, Processor::kEmulator).at(1).spec.size, 129U * 131);
  const Job job = plan_jobs(problems, {.shape = "rows=2,columns=8,inner=3"}, Processor::kEmulator).at(1);
  EXPECT_EQ(job.key().name(), "local/draft/kernel/i32/rows=2,columns=8,inner=3 uniform/16");
}

TEST(Dimensions, ValidSizesReplaceEveryOtherSize) {
  Problem problem = declare_problem([](const CaseSpec& spec) {
    return make_case(spec, fill_ones, Output<int>{"C", spec.size}, Value{"n", static_cast<int>(spec.size)},
                     Value{"m", 1});
  });
  problem.valid_sizes = {1024, 64};
  complete_problem(problem);
  for (const auto& [size, expected] : {std::pair{1U, 64U}, {1023U, 64U}, {5000U, 1024U}}) {
    EXPECT_EQ(problem.create_case({.dtype = "i32", .size = size}).size, expected);
  }
}

}  // namespace
}  // namespace bench::testing::dimensions
