#include "emulator/interpreter/texture_sampling.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emulator/arithmetic/half.h"

namespace emulator {
namespace {

// Filter weights and texel coordinates are in units of 1/256.
constexpr int kWeightBits = 8;
constexpr int kUnitWeight = 1 << kWeightBits;

// The two texel indices along one axis, where -1 is the border, and the weight of the second.
struct AxisSample {
  std::array<std::int64_t, 2> indices;
  int weight = 0;
};

std::int64_t apply_address_mode(std::int64_t index, std::int64_t extent, TextureAddressMode mode) {
  if (index >= 0 && index < extent) return index;
  if (mode == TextureAddressMode::kBorder) return -1;
  if (mode == TextureAddressMode::kClamp) return index < 0 ? 0 : extent - 1;
  const std::int64_t period = mode == TextureAddressMode::kWrap ? extent : 2 * extent;
  index = (index % period + period) % period;
  return index < extent ? index : period - 1 - index;
}

// A normalized coordinate is truncated to 21 fraction bits. Only such a coordinate can wrap or mirror.
AxisSample sample_axis(double coordinate, std::uint32_t extent, TextureAddressMode mode, bool is_normalized,
                       bool is_filtered) {
  coordinate = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -0x1p30, 0x1p30);
  if (is_normalized) {
    coordinate = std::floor(coordinate * 0x1p21) * 0x1p-21 * extent;
  } else if (mode != TextureAddressMode::kBorder) {
    mode = TextureAddressMode::kClamp;
  }
  if (!is_filtered) return {{apply_address_mode(static_cast<std::int64_t>(std::floor(coordinate)), extent, mode), -1}};
  const auto fixed_point = static_cast<std::int64_t>(std::floor((coordinate - 0.5) * kUnitWeight + 0.5));
  const std::int64_t index = fixed_point >> kWeightBits;
  const std::array indices{apply_address_mode(index, extent, mode), apply_address_mode(index + 1, extent, mode)};
  return {indices, indices[0] == indices[1] ? 0 : static_cast<int>(fixed_point & (kUnitWeight - 1))};
}

// Returns the face that `direction` points at, and replaces its first two elements with the coordinates on that face.
std::uint32_t project_onto_cube(TextureVector& direction) {
  const auto [x, y, z] = direction;
  const unsigned axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x) ? 1 : 0;
  const unsigned face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const std::array<std::array<float, 2>, 6> projections{{{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  const float scale = 0.5F / std::abs(direction[axis]);
  direction = {projections[face][0] * scale + 0.5F, projections[face][1] * scale + 0.5F, 0};
  return face;
}

// A one-dimensional texture is sampled as a two-dimensional one at y = 0.
std::array<AxisSample, 3> sample_axes(const Texture& texture, const Image& image, TexturePosition position,
                                      bool is_filtered) {
  const ImageGeometry geometry = position.geometry;
  const bool is_normalized = texture.has_normalized_coordinates || geometry.is_cubemap || texture.levels.size() > 1;
  const std::uint32_t face_count = geometry.is_cubemap ? 6 : 1;
  const std::uint32_t face = geometry.is_cubemap ? project_onto_cube(position.coordinates) : 0;
  const std::uint32_t last_layer = std::max(image.extents[2] / face_count, 1U) - 1;
  const std::uint32_t slice = std::min(std::min(position.layer, last_layer) * face_count + face, image.extents[2] - 1);
  const auto sample = [&](std::size_t axis) {
    return sample_axis(position.coordinates[axis], image.extents[axis], texture.address_modes[axis], is_normalized,
                       is_filtered);
  };
  return {sample(0), sample(1),
          geometry.dimension_count == 3 && !geometry.is_cubemap ? sample(2) : AxisSample{{slice, -1}}};
}

std::uint64_t get_texel_address(const Texture& texture, const Image& image, std::int64_t x, std::int64_t y,
                                std::int64_t z) {
  if ((x | y | z) < 0) return 0;
  return image.get_row_address(static_cast<std::uint64_t>(y), static_cast<std::uint64_t>(z)) +
         static_cast<std::uint64_t>(x) * texture.format.bytes();
}

// Returns the shares of `weight` that go to the two texels of `axis`.
std::array<int, 2> split_weight(int weight, const AxisSample& axis, bool rounds_ties_up) {
  const int second = (weight * axis.weight + kUnitWeight / 2 - (rounds_ties_up ? 0 : 1)) >> kWeightBits;
  return {weight - second, second};
}

void append_level_texels(const Texture& texture, const Image& image, const TexturePosition& position,
                         double level_weight, TexelList& texels) {
  const auto [x, y, z] = sample_axes(texture, image, position, texture.filters_texels);
  const std::array z_weights = split_weight(kUnitWeight, z, true);
  for (std::size_t k = 0; k < 2; ++k) {
    const std::array x_weights = split_weight(z_weights[k], x, true);
    for (std::size_t i = 0; i < 2; ++i) {
      const std::array weights = split_weight(x_weights[i], y, i == 1);
      for (std::size_t j = 0; j < 2; ++j) {
        if (weights[j] == 0) continue;
        texels.push_back({get_texel_address(texture, image, x.indices[i], y.indices[j], z.indices[k]),
                          level_weight * weights[j] / kUnitWeight});
      }
    }
  }
}

float convert_srgb_to_linear(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

std::uint32_t decode_channel(const Texture& texture, std::uint32_t bits, unsigned channel) {
  const TexelFormat format = texture.format;
  if (format.kind == TexelFormat::kFloat) {
    return format.channel_bytes == 4 ? bits
                                     : std::bit_cast<std::uint32_t>(decode_half(static_cast<std::uint16_t>(bits)));
  }
  const bool is_signed = format.kind == TexelFormat::kSigned;
  const unsigned shift = 32 - 8 * format.channel_bytes;
  bits = is_signed ? static_cast<std::uint32_t>(static_cast<std::int32_t>(bits << shift) >> shift)
                   : bits << shift >> shift;
  if (!texture.reads_normalized_floats) return bits;
  const auto max_value = static_cast<float>(~0U >> (shift + (is_signed ? 1 : 0)));
  const float value = std::max(static_cast<float>(static_cast<std::int32_t>(bits)) / max_value, -1.0F);
  return std::bit_cast<std::uint32_t>(texture.is_srgb && channel < 3 ? convert_srgb_to_linear(value) : value);
}

std::uint32_t decode_border_channel(const Texture& texture, unsigned channel) {
  const float value = texture.border_color[channel];
  if (texture.format.kind == TexelFormat::kFloat) return std::bit_cast<std::uint32_t>(value);
  if (!texture.reads_normalized_floats) return decode_channel(texture, std::bit_cast<std::uint32_t>(value), channel);
  return std::bit_cast<std::uint32_t>(
      std::clamp(value, texture.format.kind == TexelFormat::kSigned ? -1.0F : 0.0F, 1.0F));
}

}  // namespace

TexelList list_sampled_texels(const Texture& texture, const TexturePosition& position, float level) {
  int fixed_level = 0;
  if (texture.levels.size() > 1) {
    level = std::fmin(std::fmax(level + texture.level_bias, texture.min_level), texture.max_level);
    level = std::fmin(std::fmax(level, 0.0F), static_cast<float>(texture.levels.size() - 1));
    fixed_level = static_cast<int>(level * kUnitWeight);
    if (!texture.filters_levels) fixed_level = (fixed_level + kUnitWeight / 2) & -kUnitWeight;
  }
  const auto index = static_cast<std::size_t>(fixed_level >> kWeightBits);
  const double next_weight = static_cast<double>(fixed_level % kUnitWeight) / kUnitWeight;
  TexelList texels;
  append_level_texels(texture, texture.levels[index], position, 1 - next_weight, texels);
  if (next_weight != 0) append_level_texels(texture, texture.levels[index + 1], position, next_weight, texels);
  return texels;
}

TexelList list_gathered_texels(const Texture& texture, const TexturePosition& position) {
  const Image& image = texture.levels.front();
  const auto [x, y, z] = sample_axes(texture, image, position, true);
  TexelList texels;
  for (const auto& [i, j] : {std::pair(0U, 1U), {1, 1}, {1, 0}, {0, 0}}) {
    texels.push_back({get_texel_address(texture, image, x.indices[i], y.indices[j], z.indices[0]), 1});
  }
  return texels;
}

float compute_level_of_detail(const Texture& texture, const TexturePosition& position, const TextureVector& x_gradient,
                              const TextureVector& y_gradient) {
  std::array<float, 4> squared_lengths{};  // In texels, along the two axes and the two diagonals of the screen.
  for (std::size_t axis = 0; axis < position.geometry.dimension_count; ++axis) {
    const auto extent = static_cast<float>(texture.levels.front().extents[axis]);
    const float x = x_gradient[axis] * extent;
    const float y = y_gradient[axis] * extent;
    const std::array terms{x * x, y * y, (x + y) * (x + y) / 2, (x - y) * (x - y) / 2};
    std::ranges::transform(squared_lengths, terms, squared_lengths.begin(), std::plus{});
  }
  return std::log2(std::ranges::max(squared_lengths)) / 2;
}

TexelValue decode_texel(const Texture& texture, const std::byte* data) {
  const std::size_t bytes = texture.format.channel_bytes;
  TexelValue value{};
  for (unsigned channel = 0; channel < texture.format.channel_count; ++channel) {
    if (data != nullptr) std::memcpy(&value[channel], data + channel * bytes, bytes);
    value[channel] =
        data != nullptr ? decode_channel(texture, value[channel], channel) : decode_border_channel(texture, channel);
  }
  return value;
}

float round_filtered_channel(const Texture& texture, double sum) {
  const TexelFormat format = texture.format;
  if (format.kind == TexelFormat::kFloat) {
    if (format.channel_bytes == 4) return static_cast<float>(sum);
    return decode_half(static_cast<std::uint16_t>(encode_float(sum, kHalfLayout, Rounding::kNearestAway)));
  }
  const double max_value = format.kind == TexelFormat::kSigned ? 32767 : 65535;
  return static_cast<float>(std::round(sum * max_value) / max_value);
}

}  // namespace emulator
