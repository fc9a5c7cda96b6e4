// The addressing and filtering of a texture fetch, with the fixed-point precision of an H100.
#pragma once

#include <boost/container/static_vector.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

#include "emulator/interpreter/texture_operands.h"

namespace emulator {

struct WeightedTexel {
  std::uint64_t address;  // 0 stands for the border color.
  double weight;
};

// The texels of one fetch: up to eight in each of two mipmap levels.
using TexelList = boost::container::static_vector<WeightedTexel, 16>;

using TextureVector = std::array<float, 3>;

struct TexturePosition {
  ImageGeometry geometry;
  std::uint32_t layer;
  TextureVector coordinates;
};

// Returns the texels that tex blends at `position` and the level of detail `level`. None has a weight of 0.
TexelList list_sampled_texels(const Texture& texture, const TexturePosition& position, float level);

// Returns the four texels that tld4 reads at `position`, in the order of its results.
TexelList list_gathered_texels(const Texture& texture, const TexturePosition& position);

// Returns the level of detail for the derivatives of the coordinates. The hardware approximates the same formula.
float compute_level_of_detail(const Texture& texture, const TexturePosition& position, const TextureVector& x_gradient,
                              const TextureVector& y_gradient);

// The four results of a fetch: floating-point bit patterns, or integers unless the texture normalizes them.
using TexelValue = std::array<std::uint32_t, 4>;

// Returns the value of the texel at `data`, or that of the border if `data` is null.
TexelValue decode_texel(const Texture& texture, const std::byte* data);

// Returns `sum`, a weighted sum of one channel, rounded to the precision in which `texture` is filtered.
float round_filtered_channel(const Texture& texture, double sum);

}  // namespace emulator
