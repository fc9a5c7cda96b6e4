#include "bench/harness/problem.h"

#include <climits>
#include <cmath>
#include <cstddef>

#include "reference/zip.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  // Bounds the factors so that the sum of `n` products cannot overflow an int.
  const auto max_factor = static_cast<long long>(std::sqrt(INT_MAX / n));
  const auto factors = bench::between<int>(-max_factor, max_factor);
  bench::Case test_case =
      bench::make_case(spec, reference::weighted_scan, bench::Input<int>{"a", n, factors},
                       bench::Input<int>{"b", n, factors}, bench::Output<int>{"out", n}, bench::Value{"n", n});
  test_case.temporary_bytes = n * sizeof(int);
  return test_case;
}

const bool
    kRegistered =
        bench::register_problem(
            {
                .lab = "zip",
                .name = "weighted_scan",
                .summary = "exclusive prefix sums of a[i] * b[i], without modifying the inputs",
                .order = 42,
                .default_dtype = "i32",
                .make_case = {make_case},
                .largest_size = INT_MAX,
                .example = {10,
                            {{"a", {1, 1, 1, 0, 1, 1, 1, 0, 0, 1}}, {"b", {1, 1, 1, 3, 2, 2, 3, 1, 1, 3}}},
                            {{"out", {0, 1, 2, 3, 3, 5, 7, 10, 10, 10}}}},
                .variants =
                    {
                        bench::kCpu,
                        bench::kCpuParallel,
                        bench::kCpuSimd,
                        bench::kCpuSimdParallel,
                        bench::kKernel,
                        {.name = "thrust-temporary",
                         .description = "unfused: scan a temporary array of products",
                         .role = bench::VariantRole::kThrust},
                        {.name = "thrust",
                         .description = "fused: a transform iterator over a zip iterator",
                         .role = bench::VariantRole::kThrust},
                        bench::kCub,
                        bench::kPrim,
                    },
            });

}  // namespace
}  // namespace problems
