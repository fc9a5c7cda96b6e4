#include "bench/harness/problem.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace problems {
namespace {

constexpr unsigned kGapLimit = 16;

void compute_expected(const unsigned* a, const unsigned* b, unsigned* out, std::size_t a_size, std::size_t b_size) {
  std::merge(a, a + a_size, b, b + b_size, out);
}

bench::Case make_case(const bench::CaseSpec& spec) {
  const std::size_t n = spec.size;
  // Each key exceeds its predecessor by a random gap, so the two inputs interleave irregularly.
  const auto make_sorted_input = [&](std::string_view name, std::size_t size) {
    const bench::Random gaps(spec.seed, name);
    const auto keys = std::make_shared<std::vector<unsigned>>(size);
    unsigned key = 0;
    for (std::size_t i = 0; i < size; ++i) (*keys)[i] = key += static_cast<unsigned>(gaps.bits(i) % kGapLimit);
    return bench::Input<unsigned>{name, size,
                                  [keys](const bench::Random& /*random*/, std::size_t i) { return (*keys)[i]; }};
  };
  return bench::make_case(spec, compute_expected, make_sorted_input("a", n - n / 2), make_sorted_input("b", n / 2),
                          bench::Output<unsigned>{"out", n}, bench::Value{"a_size", n - n / 2},
                          bench::Value{"b_size", n / 2});
}

const bool kRegistered = bench::register_problem({
    .lab = "library",
    .summary = "the two sorted halves of the keys, merged",
    .make_case = {make_case},
    .largest_size = (std::size_t{2} << 32) / kGapLimit,  // A larger size could overflow a key.
});

}  // namespace
}  // namespace problems
