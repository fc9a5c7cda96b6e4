// A comparison operator is represented by the set of the relations for which it is true.
#pragma once

#include <cstdint>
#include <optional>

#include "emulator/arithmetic/form.h"

namespace emulator::arithmetic {

using Relations = std::uint8_t;
inline constexpr Relations kLess = 1;
inline constexpr Relations kEqual = 2;
inline constexpr Relations kGreater = 4;
inline constexpr Relations kUnordered = 8;

// Returns the one relation that holds between `a` and `b`.
template <class T>
constexpr Relations find_relation(T a, T b) {
  if (a < b) return kLess;
  if (a > b) return kGreater;
  return a == b ? kEqual : kUnordered;
}

// Consumes the comparison operator of `form`, such as .lt or .neu.
std::optional<Relations> take_comparison(Form& form);

}  // namespace emulator::arithmetic
