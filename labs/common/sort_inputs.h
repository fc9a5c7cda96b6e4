// Key distributions for the sort problems, both realistic and adversarial. docs/method.md lists them.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <numbers>
#include <string_view>
#include <type_traits>
#include <vector>

#include "bench/harness/inputs.h"

namespace problems {

// The additional inputs of the sort problems. Each variant's warm-up call is verified on kSortInputs[0], "few", whose
// duplicate keys detect an unstable sort.
inline const std::vector<std::string_view> kSortInputs{"few",  "sorted",   "reversed",   "nearly-sorted", "equal",
                                                       "zipf", "low-bits", "half-equal", "duplicates",    "clusters"};
inline const std::vector<std::string_view> kFloatSortInputs{"normal", "unit"};

// Each member function returns the key at index `i` of an array of `n` keys, for one distribution.
template <class Key>
struct KeyGenerator {
  using FloatBits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;

  bench::Random random;
  std::size_t n;

  [[nodiscard]] Key make_uniform(std::size_t i) const { return bench::uniform<Key>(random, i); }
  [[nodiscard]] Key make_few_unique(std::size_t i) const { return bench::few<Key>(random, i); }
  [[nodiscard]] Key make_equal(std::size_t /*i*/) const { return make_uniform(0); }
  [[nodiscard]] Key make_half_equal(std::size_t i) const {
    return random.bits(~i) % 2 == 0 ? make_equal(i) : make_uniform(i);
  }

  // Draws from 100,000 random values.
  [[nodiscard]] Key make_duplicate(std::size_t i) const { return make_uniform(~(random.bits(i) % 100'000)); }

  // Draws from 20,000 clusters. Each consists of the 64 consecutive bit patterns from that of a random value.
  [[nodiscard]] Key make_clustered(std::size_t i) const {
    const Key first_key = make_uniform(~(random.bits(i) % 20'000));
    const std::uint64_t offset = random.bits(i) >> 58;
    if constexpr (std::is_floating_point_v<Key>) {
      return std::bit_cast<Key>(static_cast<FloatBits>(std::bit_cast<FloatBits>(first_key) + offset));
    } else {
      const std::uint64_t bits = static_cast<std::uint64_t>(first_key) + offset;
      return static_cast<Key>(bits);
    }
  }

  // Divides the key range into `n` equal intervals, and returns a random key in interval `i`.
  [[nodiscard]] Key make_sorted(std::size_t i) const {
    const std::uint64_t interval_width = std::numeric_limits<std::uint64_t>::max() / n;
    return bench::at_fraction<Key>(i * interval_width + random.bits(i) % interval_width);
  }
  [[nodiscard]] Key make_reversed(std::size_t i) const { return make_sorted(n - 1 - i); }
  [[nodiscard]] Key make_nearly_sorted(std::size_t i) const {
    return random.bits(~i) % 100 == 0 ? make_uniform(i) : make_sorted(i);
  }

  // Draws from `n` random values. The value of rank r has probability log(1 + 1/r) / log(n + 1), which is approximately
  // proportional to 1/r.
  [[nodiscard]] Key make_zipf(std::size_t i) const {
    return make_uniform(~static_cast<std::size_t>(std::pow(static_cast<double>(n + 1), make_unit_uniform<double>(i))));
  }

  [[nodiscard]] Key make_low_bits(std::size_t i) const {
    const auto bits = static_cast<std::uint16_t>(random.bits(i));
    if constexpr (std::is_floating_point_v<Key>) {
      return std::bit_cast<Key>(FloatBits{bits});
    } else {
      return static_cast<Key>(bits);
    }
  }

  // Samples the standard normal distribution with the Box-Muller transform.
  [[nodiscard]] Key make_normal(std::size_t i) const {
    const double radius = std::sqrt(-2 * std::log1p(-make_unit_uniform<double>(i)));
    return static_cast<Key>(radius * std::cos(2 * std::numbers::pi * make_unit_uniform<double>(~i)));
  }

  // Samples the uniform distribution on [0, 1).
  template <class Float = Key>
  [[nodiscard]] Float make_unit_uniform(std::size_t i) const {
    constexpr int kSignificandBits = std::numeric_limits<Float>::digits;
    return static_cast<Float>(random.bits(i) >> (64 - kSignificandBits)) /
           static_cast<Float>(std::uint64_t{1} << kSignificandBits);
  }

  // Draws from the values that sorts use as padding sentinels, and the floats whose numeric order differs from the
  // order of their bit patterns.
  [[nodiscard]] Key make_extreme(std::size_t i) const {
    using Limits = std::numeric_limits<Key>;
    const std::array<Key, 7> special_keys{
        Limits::lowest(), Limits::max(), Limits::infinity(), Limits::quiet_NaN(), 0, static_cast<Key>(-0.0), 1};
    return special_keys[random.bits(i) % special_keys.size()];
  }
};

// Returns the distribution named `input_name` for an array of `n` keys. Any other name gives uniform keys.
template <class Key>
bench::Distribution<Key> make_key_distribution(std::string_view input_name, std::size_t n) {
  using Generator = KeyGenerator<Key>;
  std::map<std::string_view, Key (Generator::*)(std::size_t) const> key_functions{
      {"few", &Generator::make_few_unique},       {"sorted", &Generator::make_sorted},
      {"reversed", &Generator::make_reversed},    {"nearly-sorted", &Generator::make_nearly_sorted},
      {"equal", &Generator::make_equal},          {"zipf", &Generator::make_zipf},
      {"low-bits", &Generator::make_low_bits},    {"half-equal", &Generator::make_half_equal},
      {"duplicates", &Generator::make_duplicate}, {"clusters", &Generator::make_clustered},
      {"extremes", &Generator::make_extreme}};
  if constexpr (std::is_floating_point_v<Key>) {
    key_functions.insert({{"normal", &Generator::make_normal}, {"unit", &Generator::template make_unit_uniform<Key>}});
  }
  const auto make_key = key_functions.contains(input_name) ? key_functions[input_name] : &Generator::make_uniform;
  return [=](const bench::Random& random, std::size_t i) { return (Generator{random, n}.*make_key)(i); };
}

}  // namespace problems
