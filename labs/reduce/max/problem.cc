#include "bench/harness/problem.h"

#include <cstddef>
#include <limits>
#include <type_traits>

#include "reference/reduce.h"

namespace problems {
namespace {

// Returns a distribution of `n` values with the maximum at index n - 1, which detects a reduction that omits a partial
// last tile. If T is signed, all values are negative, which detects a reduction that starts from 0.
template <class T>
bench::Distribution<T> make_max_last_distribution(std::size_t n) {
  constexpr int kMinValue = std::is_signed_v<T> ? -100 : 1;
  const auto generate_below_max = bench::between<T>(kMinValue, kMinValue + 90);
  return [=](const bench::Random& random, std::size_t i) {
    return i == n - 1 ? T{kMinValue + 91} : generate_below_max(random, i);
  };
}

// Returns a value near the lowest finite value of T, which detects a reduction that starts from a constant such as
// -1e30.
template <class T>
T generate_near_lowest(const bench::Random& random, std::size_t i) {
  constexpr T kLowest = std::numeric_limits<T>::lowest();
  const T offset = bench::between<T>(1, 100)(random, i);
  if constexpr (std::is_floating_point_v<T>) return kLowest / 200 * (199 - offset);
  return static_cast<T>(kLowest + offset);
}

// The oracle of the exercise, whose solve has no `init` parameter.
template <class T>
void compute_max_without_init(const T* in, T* out, std::size_t n) {
  reference::max(in, out, n, in[0]);
}

template <class T>
bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  bench::Distribution<T> distribution = bench::uniform<T>;
  if (spec.input == "peak-last") distribution = make_max_last_distribution<T>(n);
  if (spec.input == "near-lowest") distribution = generate_near_lowest<T>;
  const T init = spec.input == "peak-init" ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
  const bench::Input<T> in{"in", n, distribution};
  const bench::Output<T> out{"out", 1};
  if (spec.layout == "no-init") {
    return bench::make_case(spec, compute_max_without_init<T>, in, out, bench::Value{"n", n});
  }
  return bench::make_case(spec, reference::max<T>, in, out, bench::Value{"n", n}, bench::Value{"init", init});
}

const bool kRegistered = bench::register_problem({
    .lab = "reduce",
    .name = "max",
    .summary = "the maximum of the elements and an initial value",
    .order = 21,
    .default_dtype = "f32",
    .make_case = {PRIMLAB_FOR_ALL_TYPES(make_case)},
    .other_inputs = {"peak-last", "peak-init"},
    .example = {3, {{"in", {-7, -2, -9}}, {"init", {-100}}}, {{"out", {-2}}}},
    .exercise = {.layout = "no-init", .inputs = {"peak-init", "near-lowest"}, .extra_ulps = 0},
    .variants = {bench::kCpu, bench::kCpuParallel, bench::kCpuSimd, bench::kCpuSimdParallel, bench::kKernel,
                 bench::kThrust, bench::kCub, bench::kPrim},
});

}  // namespace
}  // namespace problems
