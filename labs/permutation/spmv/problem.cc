#include "bench/harness/problem.h"

#include <cstddef>

#include "labs/common/segment_inputs.h"
#include "reference/permutation.h"

namespace problems {
namespace {

void multiply(const int* offsets, const int* columns, const float* values, const float* x, float* y, std::size_t /*n*/,
              std::size_t row_count) {
  reference::multiply_csr(offsets, columns, values, x, y, row_count);
}

// The size is the number of nonzero elements. The matrix is approximately square if its rows have the default lengths.
bench::Case make_case(const bench::CaseSpec& spec) {
  constexpr std::size_t kBandWidth = 64;
  const std::size_t n = spec.size;
  const std::size_t column_count = n / kDefaultMeanLength + kBandWidth;
  bench::Distribution<int> get_column = bench::between<int>(0, static_cast<long long>(column_count) - 1);
  if (spec.input == "banded") {
    get_column = [](const bench::Random& random, std::size_t i) {
      return static_cast<int>(i / kDefaultMeanLength + random.bits(i) % kBandWidth);
    };
  }
  const Segments rows(spec);
  const auto tolerance = make_segment_tolerance(spec, bench::kLargestFloat * bench::kLargestFloat);
  bench::Case test_case =
      bench::make_case(spec, multiply, rows.make_offsets_argument(), bench::Input<int>{"columns", n, get_column},
                       bench::Input<float>{"values", n, make_segment_terms(spec)},
                       bench::Input<float>{"x", column_count, make_segment_terms(spec)},
                       bench::Output<float>{"y", rows.count(), tolerance}, bench::Value{"n", n},
                       bench::Value{"row_count", rows.count()});
  test_case.temporary_bytes = (n + 2 * rows.count()) * sizeof(unsigned);
  return test_case;
}

const bool kRegistered = bench::register_problem({
    .lab = "permutation",
    .name = "spmv",
    .summary = "the product of a sparse matrix in CSR format and a vector",
    .order = 53,
    .default_dtype = "f32",
    .make_case = {make_case},
    .other_inputs = {"mostly-empty", "mean-4", "mean-1000", "power-law", "banded"},
    .largest_size = kMaxSegmentedSize,
    .example = {4,
                {{"offsets", {0, 2, 2, 4}}, {"columns", {0, 2, 1, 2}}, {"values", {1, 2, 3, 4}}, {"x", {1, 10, 100}}},
                {{"y", {201, 0, 430}}}},
    .exercise = kSegmentExercise,
    .variants =
        {
            bench::kCpu,
            bench::kCpuParallel,
            bench::kCpuSimd,
            bench::kCpuSimdParallel,
            {.name = "kernel-thread", .description = "one thread per row"},
            {.name = "kernel-unfused", .description = "one thread per product, then a load-balanced segmented sum"},
            {.name = "kernel", .description = "the gather fused into the load-balanced segmented sum"},
            bench::kThrust,
            bench::kCub,
            {.name = "cub-by-key",
             .description = "expand the offsets to keys, then reduce by key",
             .role = bench::VariantRole::kCub},
            bench::kPrim,
        },
});

}  // namespace
}  // namespace problems
