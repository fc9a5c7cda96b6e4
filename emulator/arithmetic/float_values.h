// The floating-point modifiers, such as .ftz and the rounding modes, for scalar handlers.
#pragma once

#include <cstdint>

#include "emulator/arithmetic/half.h"
#include "emulator/arithmetic/options.h"
#include "emulator/arithmetic/scalar_handler.h"

namespace emulator::arithmetic {

// Returns the layout of the floating-point `format`. That of .tf32 omits its 13 low bits, which are zero.
constexpr FloatLayout get_layout(Format format) {
  switch (format) {
    case Format::kF16:
      return kHalfLayout;
    case Format::kBf16:
      return kBfloatLayout;
    case Format::kTf32:
      return {8, 10};
    case Format::kF64:
      return kDoubleLayout;
    case Format::kE4m3:
      return {4, 3, false};
    case Format::kE5m2:
      return {5, 2};
    default:
      return {8, 23};
  }
}

// Returns the value of `bits` in Options::source_format, after .ftz.
double read_float(Options options, Value bits);

// Returns the encoding of `value` in Options::format, after the rounding mode, .ftz, .sat, .satfinite and .relu.
Value write_float(Options options, double value);

}  // namespace emulator::arithmetic
