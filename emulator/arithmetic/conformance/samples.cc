#include "emulator/arithmetic/conformance/samples.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace emulator::conformance {
namespace {

constexpr std::size_t kEdgeCount = 28;
using EdgeValues = std::array<std::uint64_t, kEdgeCount>;

// The finalizer of SplitMix64.
std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Generates the values of one type, or of each half of a pair.
class ValueGenerator {
 public:
  ValueGenerator(std::string_view type, std::uint64_t seed) : state_(mix_bits(seed)) {
    is_pair_ = type.ends_with("x2");
    bit_count_ = count_type_bits(type) / (is_pair_ ? 2 : 1);
    if (type.starts_with("bf16") || type == "f32") exponent_bits_ = 8;
    if (type.starts_with("f16")) exponent_bits_ = 5;
    if (type == "f64") exponent_bits_ = 11;
    edges_ = exponent_bits_ == 0 ? list_integer_edges() : list_float_edges();
  }

  std::uint64_t get_edge(std::size_t index) const {
    return combine(edges_[index], edges_[(5 * index + 3) % kEdgeCount]);
  }

  std::uint64_t draw_edge() { return get_edge(draw_below(kEdgeCount)); }

  std::uint64_t draw_value() {
    const std::uint64_t low = draw_scalar();
    return combine(low, is_pair_ ? draw_scalar() : 0);
  }

 private:
  std::uint64_t combine(std::uint64_t low, std::uint64_t high) const {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bit_count_);
    return (low & mask) | (is_pair_ ? (high & mask) << bit_count_ : 0);
  }

  std::uint64_t draw_bits() { return mix_bits(state_ += 0x9e3779b97f4a7c15); }
  unsigned draw_below(unsigned limit) { return static_cast<unsigned>((draw_bits() >> 32) * limit >> 32); }

  unsigned fraction_bits() const { return bit_count_ - 1 - exponent_bits_; }
  std::uint64_t sign_bit() const { return std::uint64_t{1} << (bit_count_ - 1); }

  // Returns the encoding of 2^`exponent`, with the exponent field clamped to that of a finite value.
  std::uint64_t encode_power(int exponent) const {
    const int bias = (1 << (exponent_bits_ - 1)) - 1;
    return static_cast<std::uint64_t>(std::clamp(exponent + bias, 0, 2 * bias)) << fraction_bits();
  }

  EdgeValues list_integer_edges() const {
    const std::uint64_t min = sign_bit();
    return {0,       1,       2,     3,     8,       15,         16,         31,        32,     33,
            63,      64,      127,   128,   255,     256,        0x7fff,     0x8000,    0xffff, min,
            min - 1, min + 1, -1ULL, -2ULL, -129ULL, 0x7fffffff, 0x80000000, 0xff800000};
  }

  EdgeValues list_float_edges() const {
    const std::uint64_t sign = sign_bit();
    const std::uint64_t min_normal = std::uint64_t{1} << fraction_bits();
    const std::uint64_t top_bit = min_normal / 2;
    const std::uint64_t infinity = sign - min_normal;
    const std::uint64_t one = encode_power(0);
    return {// Zeros, subnormals and the smallest normals.
            0, sign, 1, sign | 1, min_normal - 1, min_normal, sign | (min_normal + 1),
            // Neighbors of 1, and ties.
            one, sign | one, one - 1, one - 2, one + 1, encode_power(-1), one | top_bit,
            sign | encode_power(1) | top_bit / 2,
            // The limits of integer types, and of the format.
            encode_power(16) - 1, encode_power(31), sign | encode_power(31), encode_power(32), encode_power(63),
            encode_power(64), infinity - 1, sign | (infinity - 1), infinity, sign | infinity,
            // Quiet and signaling NaNs.
            infinity | top_bit, sign | infinity | top_bit | top_bit / 4 | 5, infinity | 3};
  }

  std::uint64_t draw_scalar() {
    const unsigned kind = draw_below(8);
    if (kind == 0) return edges_[draw_below(kEdgeCount)];
    const std::uint64_t bits = draw_bits();
    if (kind <= 2 || bit_count_ <= 8) return bits;
    const bool is_negative = draw_below(2) != 0;
    if (exponent_bits_ == 0) {
      const std::uint64_t magnitude = kind <= 4 ? bits % 40 : bits >> (63 - draw_below(bit_count_));
      return is_negative && kind != 3 ? -magnitude : magnitude;
    }
    // The exponents are near 0, within the ranges of the integer types and .f16, or at the ends of the range of .f32.
    constexpr std::array<int, 2> kExponentRanges[] = {{-3, 4}, {-12, 12}, {-27, 66}, {-152, -122}, {120, 130}};
    const auto [first, last] = kExponentRanges[kind - 3];
    const int exponent = first + static_cast<int>(draw_below(static_cast<unsigned>(last - first)));
    // Trailing zeros cause ties, and leading ones cause carries.
    const std::uint64_t fraction_mask = (std::uint64_t{1} << fraction_bits()) - 1;
    std::uint64_t fraction = draw_below(8) == 0 ? fraction_mask : bits;
    if (draw_below(2) == 0) fraction <<= draw_below(fraction_bits() + 1);
    return (is_negative ? sign_bit() : 0) | encode_power(exponent) | (fraction & fraction_mask);
  }

  std::uint64_t state_;
  bool is_pair_;
  unsigned bit_count_;
  unsigned exponent_bits_ = 0;  // 0 unless the type is floating-point.
  EdgeValues edges_;
};

}  // namespace

Samples make_samples(const InstructionForm& form) {
  constexpr std::size_t kFirstPair = kSampleCount - kEdgeCount * kEdgeCount;
  Samples samples;
  samples.reserve(form.sources.size() * kSampleCount);
  for (std::size_t source = 0; source < form.sources.size(); ++source) {
    ValueGenerator generator(form.sources[source].type, source + 1);
    for (std::size_t i = 0; i < kSampleCount; ++i) {
      if (i < kEdgeCount) {
        samples.push_back(generator.get_edge(i));
      } else if (i < kFirstPair || form.sources.size() == 1) {
        samples.push_back(generator.draw_value());
      } else if (source < 2) {
        samples.push_back(
            generator.get_edge(source == 0 ? (i - kFirstPair) / kEdgeCount : (i - kFirstPair) % kEdgeCount));
      } else {
        samples.push_back(generator.draw_edge());
      }
    }
  }
  return samples;
}

std::string format_values(const Samples& results, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    char digits[16];
    if (i > 0) text += ' ';
    text.append(digits, std::to_chars(digits, digits + sizeof digits, results[i], 16).ptr);
  }
  return text;
}

Samples normalize_nans(const InstructionForm& form, const Samples& sources, Samples results) {
  const bool is_copy =
      form.text.starts_with("selp") || form.text.starts_with("slct") || form.text.starts_with("copysign");
  if (is_copy || form.destinations[0].type != "f64") return results;
  const auto is_nan = [](std::uint64_t bits) { return std::isnan(std::bit_cast<double>(bits)); };
  for (std::size_t sample = 0; sample < kSampleCount; ++sample) {
    std::size_t nan_count = 0;
    for (std::size_t i = sample; i < sources.size(); i += kSampleCount) nan_count += is_nan(sources[i]);
    if (nan_count > 1 && is_nan(results[sample])) results[sample] = ~std::uint64_t{0};
  }
  return results;
}

std::string summarize_results(const InstructionForm& form, const Samples& sources, const Samples& results) {
  if (!form.is_exact()) return format_values(results, kApproximateSampleCount);
  std::uint64_t digest = 1;
  for (const std::uint64_t result : normalize_nans(form, sources, results)) digest = mix_bits(digest + result) + 1;
  return format_values({digest >> 16}, 1);
}

}  // namespace emulator::conformance
