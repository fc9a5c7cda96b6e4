// Random distributions for generating the input arrays of problems.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

#include "bench/harness/random.h"

namespace bench {

// Computes element `index` of an input array from the bits of `random`.
template <class T>
using Distribution = std::function<T(const Random& random, std::size_t index)>;

// The maximum magnitude of a uniform floating-point input.
inline constexpr double kLargestFloat = 16;

// Maps `fraction` / 2^64 linearly onto [-16, 16) for a floating-point T, or onto the full range of an integer T.
template <class T>
T at_fraction(std::uint64_t fraction) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    constexpr double kSpacing = 2 * kLargestFloat / static_cast<double>(std::uint64_t{1} << kDigits);
    return static_cast<T>(static_cast<double>(fraction >> (64 - kDigits)) * kSpacing - kLargestFloat);
  } else {
    const std::uint64_t offset_from_min = fraction >> (64 - 8 * sizeof(T));
    return static_cast<T>(offset_from_min ^ static_cast<std::uint64_t>(std::numeric_limits<T>::min()));
  }
}

// The uniform distribution over [-16, 16) for a floating-point T, or over the full range of an integer T.
template <class T>
T uniform(const Random& random, std::size_t index) {
  return std::is_floating_point_v<T> ? at_fraction<T>(random.bits(index)) : static_cast<T>(random.bits(index));
}

// Returns the uniform distribution over the integers in [low, high].
template <class T>
auto between(long long low, long long high) {
  const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  return [=](const Random& random, std::size_t index) {
    return static_cast<T>(static_cast<long long>(random.bits(index) % count + static_cast<std::uint64_t>(low)));
  };
}

// Returns the uniform distribution over the real numbers in [low, high).
template <std::floating_point T>
Distribution<T> uniform_real(double low, double high) {
  return [=](const Random& random, std::size_t index) {
    const double fraction = (uniform<double>(random, index) + kLargestFloat) / (2 * kLargestFloat);
    return std::min(static_cast<T>(low + fraction * (high - low)),
                    std::nextafter(static_cast<T>(high), static_cast<T>(low)));
  };
}

// A distribution with 16 distinct values, so that equal keys are frequent.
template <class T>
T few(const Random& random, std::size_t index) {
  return uniform<T>(random, ~(random.bits(index) % 16));
}

// Returns a distribution whose first `n` elements are a random permutation of [0, n).
inline Distribution<unsigned> permutation(std::size_t n) {
  return [=](const Random& random, std::size_t index) { return static_cast<unsigned>(random.permuted(index, n)); };
}

// A distribution of nonzero integers in [-4, 4], so that omitting any term changes the sum. The mean is 0, so even a
// sum of 2^32 terms stays far below 2^24, and float addition is exact in any order.
template <class T>
T exact_term(const Random& random, std::size_t index) {
  const auto step = static_cast<int>(random.bits(index) % 8);
  return static_cast<T>(step < 4 ? step - 4 : step - 3);
}

// Returns a distribution for which the sum of `n` terms and a small initial value cannot overflow a signed Sum. If
// `exact` is true, floating-point terms come from exact_term().
template <class T, class Sum = T>
Distribution<T> terms(std::size_t n, bool exact) {
  if constexpr (std::is_floating_point_v<T>) {
    return exact ? exact_term<T> : uniform<T>;
  } else if constexpr (std::is_unsigned_v<Sum>) {
    return uniform<T>;  // Unsigned overflow is well defined.
  } else {
    constexpr long long kMaxSum = std::numeric_limits<Sum>::max() - 16;
    const long long limit = kMaxSum / static_cast<long long>(n);
    if (limit > std::numeric_limits<T>::max()) return uniform<T>;
    if (limit > 0) return between<T>(-limit, limit);
    // `n` exceeds kMaxSum. The terms form a telescoping series, so the sum of any contiguous range is bounded.
    const auto prefix_sum = between<long long>(0, std::min<long long>(kMaxSum, std::numeric_limits<T>::max()));
    return [=](const Random& random, std::size_t i) {
      return static_cast<T>(prefix_sum(random, i + 1) - prefix_sum(random, i));
    };
  }
}

}  // namespace bench
