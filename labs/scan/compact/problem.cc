#include "bench/harness/problem.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "reference/scan.h"

namespace problems {
namespace {

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  bench::Distribution<T> distribution = bench::uniform<T>;
  if (spec.input == "near-zero") distribution = bench::between<T>(std::is_signed_v<T> ? -2 : 0, 2);
  if (spec.input == "none-positive") distribution = bench::between<T>(std::is_signed_v<T> ? -100 : 0, 0);
  if (spec.input == "mostly-positive") {
    // The last element is always selected, which detects a grid that is too small by one thread.
    distribution = [n](const bench::Random& random, std::size_t i) {
      const std::uint64_t bits = random.bits(i);
      return static_cast<T>(i + 1 < n && bits % 8 == 0 ? 0 : 1 + bits / 8 % 100);
    };
  }
  return bench::make_case(spec, reference::compact<T>, bench::Input<T>{"in", n, distribution},
                          bench::Output<T>{.name = "out", .count = n, .counted_by = "count"},
                          bench::Output<std::size_t>{"count", 1}, bench::Value{"n", n});
}

const bool kRegistered = bench::register_problem({
    .lab = "scan",
    .name = "compact",
    .summary = "select the elements greater than 0, in order, and count them",
    .order = 32,
    .default_dtype = "i32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"near-zero"},
    .example = {4, {{"in", {3, -1, 0, 5}}}, {{"out", {3, 5}}, {"count", {2}}}},
    .exercise = {.inputs = {"none-positive", "mostly-positive"}, .large_input = "mostly-positive", .extra_ulps = 0},
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
