// What the texture and surface instructions share.
#pragma once

#include <cstdint>
#include <optional>

#include "emulator/interpreter/execution_state.h"
#include "emulator/interpreter/selection.h"
#include "emulator/interpreter/texture.h"

namespace emulator {

struct ImageGeometry {
  std::uint8_t dimension_count : 4;  // A cubemap has 3.
  bool is_layered : 2;
  bool is_cubemap : 2;
};

// Returns the geometry that a modifier of `instruction` names, such as .2d or .acube.
std::optional<ImageGeometry> parse_image_geometry(const ptx::Instruction& instruction);

// The sources that add_image_operands appends. An absent one is 0.
enum ImageOperand : std::uint8_t { kImageHandle, kImageLayer, kImageCoordinates, kImageOperandCount = 5 };

// Appends the parts of `address`, an operand of the form [handle, {coordinates}], to the sources of `semantics`.
// Returns whether it has the coordinates of `geometry`.
bool add_image_operands(Semantics& semantics, const ptx::Operand& address, ImageGeometry geometry,
                        ptx::Type coordinate_type);

// Returns the texture or surface of `handle`, which `lanes` use in `instruction`. Aborts the launch if there is none.
const Texture& find_texture(const Warp& warp, const Instruction& instruction, LaneMask lanes, std::uint64_t handle,
                            bool is_surface);

}  // namespace emulator
