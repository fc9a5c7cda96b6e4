#include "bench/harness/problem.h"

#include <climits>

#include "reference/tiling.h"

namespace problems {
namespace {

bench::Case make_case(const bench::CaseSpec& spec) {
  return bench::make_case(
      spec, reference::transpose, bench::Input<float>{"in", {"row_count", "column_count"}, bench::uniform<float>},
      bench::Output<float>{
          "out", {{"row", spec.get_extent("column_count")}, {"column", spec.get_extent("row_count")}}, bench::kExact},
      bench::Extent{"row_count"}, bench::Extent{"column_count"});
}

const bool
    kRegistered =
        bench::register_problem(
            {
                .lab = "tiling",
                .name = "transpose",
                .summary = "the transpose of a row-major matrix",
                .order = 70,
                .default_dtype = "f32",
                .make_case = {make_case},
                .dimensions = {{.name = "row_count", .index_name = "row"},
                               {.name = "column_count", .index_name = "column"}},
                .largest_size = UINT_MAX,  // TransposeIndex uses 32-bit indices.
                .example = {.given = {{"row_count", {2}}, {"column_count", {3}}, {"in", {1, 2, 3, 4, 5, 6}}},
                            .expect = {{"out", {1, 4, 2, 5, 3, 6}}}},
                .exercise = {.largest_size = 1'200'007, .extra_ulps = 0},
                .variants =
                    {
                        bench::kCpu,
                        bench::kCpuParallel,
                        bench::kCpuSimd,
                        bench::kCpuSimdParallel,
                        {.name = "kernel-naive", .description = "one thread per element, with strided stores"},
                        {.name = "kernel-shared", .description = "a tile in shared memory, which coalesces the stores"},
                        {.name = "kernel-padded", .description = "a padded tile, without bank conflicts"},
                        {.name = "kernel", .description = "a padded tile, with 16 elements per thread"},
                        bench::kThrust,
                        bench::kPrim,
                    },
            });

}  // namespace
}  // namespace problems
