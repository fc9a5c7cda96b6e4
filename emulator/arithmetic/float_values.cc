#include "emulator/arithmetic/float_values.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace emulator::arithmetic {

[[gnu::noinline]] double read_float(Options options, Value bits) {
  const FloatLayout layout = get_layout(options.source_format);
  if (options.flushes_subnormals && (bits & (layout.sign_bit() - 1)) < layout.min_normal()) bits &= layout.sign_bit();
  if (options.source_format == Format::kF64) return std::bit_cast<double>(bits);
  if (options.source_format == Format::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return decode_float(bits, layout);
}

[[gnu::noinline]] Value write_float(Options options, double value) {
  if (options.saturates) value = value > 0 ? std::min(value, 1.0) : 0;
  if (options.clamps_negative && value <= 0) value = 0;
  const FloatLayout layout = get_layout(options.format);
  const auto encode = [&](double x) {
    return options.format == Format::kF64 ? std::bit_cast<Value>(x) : encode_float(x, layout, options.rounding);
  };
  Value bits = encode(value);
  // .ftz applies to a result that is still subnormal when it is rounded to full precision, which doubling it does.
  if (options.flushes_subnormals && (encode(2 * value) & ~layout.sign_bit()) < 2 * layout.min_normal()) {
    bits &= layout.sign_bit();
  }
  if (options.saturates_to_finite && !std::isnan(value)) {
    bits = std::min(bits, (bits & layout.sign_bit()) | layout.max_finite());
  }
  return options.format == Format::kTf32 ? bits << 13 : bits;
}

}  // namespace emulator::arithmetic
