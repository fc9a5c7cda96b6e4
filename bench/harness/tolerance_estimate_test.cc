// Tests that the default tolerance accepts other correct evaluations of a formula, and rejects typical faults.
#include <cmath>
#include <numeric>

#include "bench/harness/declaration_fixture.h"

namespace bench::testing::tolerance {
namespace {

using ::testing::HasSubstr;

enum class Method : std::uint8_t { kSerial, kDouble, kReversedFma, kTree, kZeros, kDroppedTerm, kWrongIndex };

float add_as_tree(const float* a, const float* b, std::size_t n) {
  return n == 1 ? *a * *b : add_as_tree(a, b, n / 2) + add_as_tree(a + n / 2, b + n / 2, n - n / 2);
}

// Computes the dot product of each row of `matrix` with `vector`.
template <Method Kind>
void multiply(const float* matrix, const float* vector, float* out, std::size_t rows, std::size_t columns) {
  for (std::size_t row = 0; row < rows; ++row) {
    const float* const terms = matrix + row * columns;
    std::conditional_t<Kind == Method::kDouble, double, float> sum = 0;
    for (std::size_t i = Kind == Method::kDroppedTerm ? 1 : 0; i < columns && Kind != Method::kZeros; ++i) {
      if constexpr (Kind == Method::kReversedFma) {
        sum = std::fma(terms[columns - 1 - i], vector[columns - 1 - i], sum);
      } else {
        sum += static_cast<decltype(sum)>(terms[i]) * vector[Kind == Method::kWrongIndex ? (i + 1) % columns : i];
      }
    }
    out[row] = Kind == Method::kTree ? add_as_tree(terms, vector, columns) : static_cast<float>(sum);
  }
}

template <Method Oracle>
Problem declare_product() {
  Problem problem = declare_problem(
      [](const CaseSpec& spec) {
        const auto values = spec.input == "positive" ? uniform_real<float>(0, 1) : uniform<float>;
        return make_case(spec, multiply<Oracle>, Input<float>{"A", {"rows", "columns"}, values},
                         Input<float>{"x", "columns", values}, Output<float>{"y", "rows"}, Extent{"rows"},
                         Extent{"columns"});
      },
      {{"rows"}, {"columns"}});
  problem.default_dtype = "f32";
  return problem;
}

TEST(EstimatedTolerance, AcceptsEveryOrderOfASumAndRejectsWrongTerms) {
  std::uint64_t seed = 0;
  for (const Problem& problem : {declare_product<Method::kSerial>(), declare_product<Method::kDouble>()}) {
    for (const std::string_view input : {"uniform", "positive"}) {
      for (const Extents& extents :
           std::vector<Extents>{{1, 2}, {1, 33}, {3000, 3}, {200, 257}, {3, 4099}, {1, 70'001}}) {
        const CaseSpec spec{.input = input, .seed = ++seed, .extents = extents};
        SCOPED_TRACE(seed);
        EXPECT_EQ(find_fault(problem, multiply<Method::kSerial>, spec), "");
        EXPECT_EQ(find_fault(problem, multiply<Method::kReversedFma>, spec), "");
        EXPECT_EQ(find_fault(problem, multiply<Method::kTree>, spec), "");
        EXPECT_THAT(find_fault(problem, multiply<Method::kZeros>, spec), HasSubstr("should be"));
        if (extents[1] > 5000) continue;
        EXPECT_THAT(find_fault(problem, multiply<Method::kDroppedTerm>, spec), HasSubstr("should be"));
        EXPECT_THAT(find_fault(problem, multiply<Method::kWrongIndex>, spec), HasSubstr("should be"));
      }
    }
  }
}

TEST(EstimatedTolerance, AcceptsSumsThatCancelByChance) {
  const Problem problem = declare_product<Method::kSerial>();
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    ASSERT_EQ(find_fault(problem, multiply<Method::kReversedFma>, {.seed = seed, .extents = {1, 2 + seed}}), "")
        << seed;
  }
}

TEST(EstimatedTolerance, AcceptsTheBiasOfALongSerialSum) {
  Problem problem = declare_problem([](const CaseSpec& spec) {
    const auto square = [](const Random& random, std::size_t i) { return std::pow(uniform<float>(random, i), 2.0F); };
    return make_case(spec, multiply<Method::kDouble>, Input<float>{"A", spec.size, square},
                     Input<float>{"x", spec.size, between<float>(1, 1)}, Output<float>{"y", 1},
                     Value<std::size_t>{"rows", 1}, Value{"columns", spec.size});
  });
  complete_problem(problem);
  EXPECT_EQ(find_fault(problem, multiply<Method::kSerial>, {.size = 1'200'007}), "");
}

template <bool UsesFma>
void compute_variance(const float* in, float* out, std::size_t n) {
  const auto count = static_cast<float>(n);
  const float mean = std::accumulate(in, in + n, 0.0F) / count;
  const float mean_square = std::inner_product(in, in + n, in, 0.0F) / count;
  const volatile float squared_mean = mean * mean;
  *out = UsesFma ? std::fma(-mean, mean, mean_square) : mean_square - squared_mean;
}

TEST(EstimatedTolerance, AcceptsAResultThatCancelsCompletely) {
  Problem problem = declare_problem([](const CaseSpec& spec) {
    return make_case(spec, compute_variance<false>, Input<float>{"in", spec.size}, Output<float>{"out", 1},
                     Value{"n", spec.size});
  });
  complete_problem(problem);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    ASSERT_EQ(find_fault(problem, compute_variance<true>, {.size = 1 + seed % 3, .seed = seed}), "") << seed;
  }
}

template <int Ulps>
void copy_with_error(const float* in, float* out, std::size_t n) {
  std::transform(in, in + n, out, [](float value) { return value * (1 + Ulps * 0x1p-23F); });
}

TEST(EstimatedTolerance, IsOffForExactOutputsAndInputsAndProblemsThatMoveValues) {
  Problem problem = declare_problem([](const CaseSpec& spec) {
    return make_case(spec, copy_with_error<0>, Input<float>{"in", spec.size},
                     Output<float>{"out", spec.size, spec.input == "declared" ? kExact : kEstimated},
                     Value{"n", spec.size});
  });
  complete_problem(problem);
  EXPECT_EQ(find_fault(problem, copy_with_error<1>, {.size = 100}), "");
  EXPECT_NE(find_fault(problem, copy_with_error<1000>, {.size = 100}), "");
  EXPECT_NE(find_fault(problem, copy_with_error<1>, {.input = "declared", .size = 100}), "");
  EXPECT_NE(find_fault(problem, copy_with_error<1>, {.input = kExactInput, .size = 100}), "");
  problem.exercise.extra_ulps = 0;
  EXPECT_NE(find_fault(problem, copy_with_error<1>, {.size = 100}), "");
}

}  // namespace
}  // namespace bench::testing::tolerance
