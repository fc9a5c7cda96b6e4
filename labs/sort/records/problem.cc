#include "bench/harness/problem.h"

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "labs/sort/records/point.h"
#include "reference/sort.h"

namespace problems {
namespace {

PRIMLAB_FIELDS(Point, x, y, z, id);

// Coordinates are integers of at most this magnitude. Squared distances are then exact, so a compiler that fuses a
// multiplication and an addition does not change the order.
constexpr int kMaxCoordinate = 2048;

void sort_records(Point* records, std::size_t n) { reference::stable_sort(records, n, IsCloser{}); }

bench::Distribution<Point> make_record_distribution(std::string_view input, std::size_t n) {
  if (input == "sorted" || input == "reversed") {
    return [n, is_reversed = input == "reversed"](const bench::Random& /*random*/, std::size_t i) {
      const std::size_t rank = is_reversed ? n - 1 - i : i;
      const std::size_t x = rank * kMaxCoordinate / n;
      return Point{static_cast<float>(x), 0, 0, static_cast<unsigned>(rank)};
    };
  }
  const int max_coordinate = input == "few" ? 1 : kMaxCoordinate;
  return [get_coordinate = bench::between<float>(-max_coordinate, max_coordinate)](const bench::Random& random,
                                                                                   std::size_t i) {
    constexpr unsigned kIdMultiplier = 2'654'435'761;  // It is odd, so the ids are distinct.
    return Point{get_coordinate(random, 3 * i), get_coordinate(random, 3 * i + 1), get_coordinate(random, 3 * i + 2),
                 static_cast<unsigned>(i) * kIdMultiplier};
  };
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  bench::Case test_case =
      bench::make_case(spec, sort_records, bench::InPlace<Point>{"records", n, make_record_distribution(spec.input, n)},
                       bench::Value{"n", n});
  test_case.temporary_bytes = n * (sizeof(Point) + 3 * sizeof(std::uint64_t));
  return test_case;
}

const bool
    kRegistered =
        bench::register_problem(
            {
                .lab = "sort",
                .name = "records",
                .summary = "sort 16-byte records in place, by their distance from the origin and then by id",
                .order = 64,
                .default_dtype = "f32",
                .make_case = {make_case},
                .other_inputs = {"few", "sorted", "reversed"},
                .largest_size = INT_MAX,
                .default_size = 1 << 22,  // As many bytes as the 2^24 keys of sort/keys.
                .example = {3,
                            {{"records", {0, 3, 0, 7, 1, 1, 1, 9, 2, -2, 1, 4}}},
                            {{"records", {1, 1, 1, 9, 2, -2, 1, 4, 0, 3, 0, 7}}}},
                .exercise = {.largest_size = 300'007, .largest_checked_size = 10'007, .extra_ulps = 0},
                .variants =
                    {
                        bench::kCpu,
                        bench::kCpuParallel,
                        bench::kCpuSimd,
                        bench::kCpuSimdParallel,
                        {.name = "kernel", .description = "a merge sort with one binary search per record and pass"},
                        bench::kThrust,
                        bench::kCub,
                        {.name = "cub-radix",
                         .description = "no comparator: a radix sort of extracted keys, then a gather",
                         .role = bench::VariantRole::kCub},
                        bench::kPrim,
                    },
            });

}  // namespace
}  // namespace problems
