#pragma once

#include <cmath>
#include <cstddef>

#include "bench/harness/inputs.h"
#include "bench/harness/problem.h"

namespace problems {

// Map entries are 32-bit indices, so they can address at most 2^32 elements.
inline constexpr std::size_t kMaxMapSize = std::size_t{1} << 32;

// The large sizes use a map that is quick to generate and to follow.
inline const bench::Exercise kMapExercise{.large_input = "reversed", .extra_ulps = 0};

// Returns the gather or scatter case for `spec`, verified against `oracle`. The index map is drawn with replacement if
// spec.input is "repeats", is the identity if it is "sorted", transposes the largest square matrix that fits if it is
// "transposed", descends if it is "reversed", and is otherwise a random permutation.
template <class T>
bench::Case make_map_case(const bench::CaseSpec& spec, void (*oracle)(const T*, const unsigned*, T*, std::size_t)) {
  const std::size_t n = spec.size;
  bench::Distribution<unsigned> map_distribution = bench::permutation(n);
  if (spec.input == "repeats") map_distribution = bench::between<unsigned>(0, static_cast<long long>(n) - 1);
  if (spec.input == "sorted") {
    map_distribution = [](const bench::Random& /*random*/, std::size_t i) { return static_cast<unsigned>(i); };
  }
  if (spec.input == "reversed") {
    map_distribution = [n](const bench::Random& /*random*/, std::size_t i) { return static_cast<unsigned>(n - 1 - i); };
  }
  if (spec.input == "transposed") {
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(n)));
    map_distribution = [side](const bench::Random& /*random*/, std::size_t i) {
      return static_cast<unsigned>(i < side * side ? i % side * side + i / side : i);
    };
  }
  return bench::make_case(spec, oracle, bench::Input<T>{"in", n, bench::uniform<T>},
                          bench::Input<unsigned>{"map", n, map_distribution}, bench::Output<T>{"out", n},
                          bench::Value{"n", n});
}

}  // namespace problems
