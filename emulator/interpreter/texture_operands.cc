#include "emulator/interpreter/texture_operands.h"

#include <unordered_map>

#include "emulator/interpreter/faults.h"

namespace emulator {
namespace {

// It is never destroyed, because a program's static destructors may destroy texture objects.
std::unordered_map<std::uint64_t, const Texture*>& get_bound_textures() {
  static auto* const textures = new std::unordered_map<std::uint64_t, const Texture*>;
  return *textures;
}

}  // namespace

void bind_texture_handle(std::uint64_t handle, const Texture* texture) {
  get_bound_textures().erase(handle);
  if (texture != nullptr) get_bound_textures().emplace(handle, texture);
}

const Texture& find_texture(const Warp& warp, const Instruction& instruction, LaneMask lanes, std::uint64_t handle,
                            bool is_surface) {
  const auto entry = get_bound_textures().find(handle);
  if (entry == get_bound_textures().end() || entry->second->is_surface != is_surface) {
    abort_launch(warp, instruction, get_first_lane(lanes), LaunchStatus::kIllegalAddress,
                 is_surface ? "uses an invalid surface object" : "uses an invalid texture object",
                 "The object was never created, its creation failed, or it has been destroyed.");
  }
  return *entry->second;
}

std::optional<ImageGeometry> parse_image_geometry(const ptx::Instruction& instruction) {
  for (std::string_view modifier : instruction.modifiers) {
    const bool is_layered = modifier.starts_with('a');
    if (is_layered) modifier.remove_prefix(1);
    if (modifier == "1d") return ImageGeometry{1, is_layered, false};
    if (modifier == "2d") return ImageGeometry{2, is_layered, false};
    if (modifier == "3d" || modifier == "cube") return ImageGeometry{3, is_layered, modifier == "cube"};
  }
  return std::nullopt;
}

bool add_image_operands(Semantics& semantics, const ptx::Operand& address, ImageGeometry geometry,
                        ptx::Type coordinate_type) {
  if (address.kind != ptx::Operand::kAddress || address.elements.size() != 1) return false;
  const std::vector<TypedOperand> coordinates = flatten_operand(address.elements[0], coordinate_type);
  const std::size_t first_coordinate = geometry.is_layered ? 1 : 0;
  if (coordinates.size() < first_coordinate + geometry.dimension_count) return false;
  semantics.sources.push_back({make_name(address.name), kDoubleWordType});
  semantics.sources.push_back({geometry.is_layered ? coordinates[0].operand : make_literal(0), kWordType});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    semantics.sources.push_back(axis < geometry.dimension_count ? coordinates[first_coordinate + axis]
                                                                : TypedOperand{make_literal(0), kWordType});
  }
  return true;
}

}  // namespace emulator
