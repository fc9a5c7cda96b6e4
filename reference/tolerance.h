// Error bounds for comparing a variant's output with the oracle's.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace reference {

// The maximum error of each element of an output, as the sum of three terms. The default requires an exact match.
struct Tolerance {
  double absolute = 0;
  double per_index = 0;       // Multiplied by the element's index, because a prefix sum's error grows with its length.
  double relative = 0;        // Multiplied by the magnitude of the expected value.
  bool is_estimated = false;  // The harness adds a bound that it estimates from the oracle.

  // Returns the maximum absolute error of the element at `index`, whose exact value is `expected`.
  [[nodiscard]] double compute_max_error(std::size_t index, double expected) const {
    return absolute + per_index * static_cast<double>(index) + relative * std::abs(expected);
  }
};

// Returns whether `actual` is within `tolerance` of `expected`, for the element at `index`. Integers and infinities
// must be equal, and NaN matches only NaN.
template <class T>
bool is_within_tolerance(T actual, T expected, const Tolerance& tolerance, std::size_t index = 0) {
  if (actual == expected) return true;
  if constexpr (std::is_floating_point_v<T>) {
    if (!std::isfinite(expected)) return std::isnan(expected) && std::isnan(actual);
    // The <= comparison is false if `actual` is NaN, whereas !(error > max_error) would accept it.
    return std::abs(double{actual} - double{expected}) <= tolerance.compute_max_error(index, expected);
  }
  return false;
}

// The unit roundoff of T: the maximum relative error of one correctly rounded operation. It is 0 for integers.
template <class T>
inline constexpr double kUnitRoundoff = static_cast<double>(std::numeric_limits<T>::epsilon()) / 2;

// Returns the error bound of a sum of `term_count` terms, relative to the sum of their magnitudes. For a reduction tree
// of depth d, the bound is d times the unit roundoff. The depth allowed here is that of a balanced tree whose leaves
// each perform 16 serial additions.
template <class T>
double tree_roundoff(std::size_t term_count) {
  constexpr double kSerialAdditions = 16;
  return (static_cast<double>(std::bit_width(term_count)) + kSerialAdditions) * kUnitRoundoff<T>;
}

// Returns the tolerance for the sum of `n` terms and an initial value, each of magnitude at most `max_magnitude`.
template <class T>
Tolerance sum_tolerance(std::size_t n, double max_magnitude) {
  return {.absolute = tree_roundoff<T>(n) * max_magnitude * static_cast<double>(n + 1)};
}

// Returns the tolerance for the prefix sums of `n` terms and an initial value, each of magnitude at most
// `max_magnitude`.
template <class T>
Tolerance scan_tolerance(std::size_t n, double max_magnitude) {
  const double error_per_term = tree_roundoff<T>(n) * max_magnitude;
  return {.absolute = error_per_term, .per_index = error_per_term};
}

}  // namespace reference
