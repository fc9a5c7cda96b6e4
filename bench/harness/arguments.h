// The kinds of argument that a problem passes to make_case(), one for each parameter of its solve function.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "bench/harness/inputs.h"
#include "reference/tolerance.h"

namespace bench {

// The tolerance of an output that must equal the oracle's.
inline constexpr reference::Tolerance kExact{};

// The default tolerance. Integers must be equal, and the bound of a floating-point number comes from a
// ToleranceEstimate.
inline constexpr reference::Tolerance kEstimated{.is_estimated = true};

// NOLINTBEGIN(google-explicit-constructor): a shape is written as a count, a name or a braced list.

// An axis of a row-major array: the name of a dimension, an extent, or a label and an extent.
struct Axis {
  template <std::size_t Length>
  Axis(const char (&dimension_name)[Length]) : dimension(dimension_name) {}
  Axis(std::integral auto axis_extent) : extent(static_cast<std::size_t>(axis_extent)) {}
  Axis(std::string_view index_label, std::size_t axis_extent) : label(index_label), extent(axis_extent) {}

  std::string_view dimension;  // If not empty, make_case() sets `label` and `extent` from this dimension.
  std::string label;
  std::size_t extent = 0;
};

struct Shape {
  Shape(std::size_t count = 0) : axes{count} {}
  template <std::size_t Length>
  Shape(const char (&dimension_name)[Length]) : axes{Axis(dimension_name)} {}
  Shape(std::initializer_list<Axis> shape_axes) : axes(shape_axes) {}

  // Returns the element count. Throws UsageError if an axis names a dimension, whose extent only a CaseSpec has.
  operator std::size_t() const;

  std::vector<Axis> axes;
};

// NOLINTEND(google-explicit-constructor)

// In each kind of array, `count` is its length in elements or its shape. Without a `distribution`, each number in an
// element is uniform().

template <class T>
struct Input {
  using Parameter = const T*;
  std::string_view name;
  Shape count;
  Distribution<T> distribution = {};
};

template <class T>
struct Output {
  using Parameter = T*;
  std::string_view name;
  Shape count;
  reference::Tolerance tolerance = kEstimated;
  std::string_view counted_by = {};  // Name of a size_t output that holds the number of valid elements.
};

template <class T>
struct InPlace {
  using Parameter = T*;
  std::string_view name;
  Shape count;
  Distribution<T> distribution = {};
  reference::Tolerance tolerance = kEstimated;
};

template <class T>
struct Value {
  using Parameter = T;
  std::string_view name;
  T value;
};

// A scalar argument whose value is the extent of the dimension `name`.
template <std::integral T = std::size_t>
struct Extent {
  using Parameter = T;
  std::string_view name;
};

}  // namespace bench
