// What a texture object or a surface object denotes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emulator/ptx/syntax.h"

namespace emulator {

struct TexelFormat {
  enum Kind : std::uint8_t { kSigned, kUnsigned, kFloat } kind = kFloat;  // As in cudaChannelFormatKind.
  unsigned channel_bytes = 4;
  unsigned channel_count = 1;

  [[nodiscard]] unsigned bytes() const { return channel_bytes * channel_count; }
};

// Texels in device memory. The third extent counts the slices: the depth, the layers, or six faces for each layer.
struct Image {
  std::uint64_t address = 0;
  std::size_t row_pitch = 0;
  ptx::Extents extents{1, 1, 1};

  [[nodiscard]] std::uint64_t get_row_address(std::uint64_t row, std::uint64_t slice) const {
    return address + (slice * extents[1] + row) * row_pitch;
  }
};

// In the order of cudaTextureAddressMode.
enum class TextureAddressMode : std::uint8_t { kWrap, kClamp, kMirror, kBorder };

// The fields from `address_modes` on correspond to those of cudaTextureDesc, and a surface ignores them.
struct Texture {
  std::vector<Image> levels;
  TexelFormat format;
  bool is_surface = false;
  bool is_linear_memory = false;
  std::array<TextureAddressMode, 3> address_modes{};
  std::array<float, 4> border_color{};
  bool has_normalized_coordinates = false;
  bool reads_normalized_floats = false;
  bool is_srgb = false;
  bool filters_texels = false;
  bool filters_levels = false;
  float level_bias = 0;
  float min_level = 0;
  float max_level = 0;
};

// Makes `handle` denote `texture` in device code, or nothing if `texture` is null. No launch may be running.
void bind_texture_handle(std::uint64_t handle, const Texture* texture);

}  // namespace emulator
