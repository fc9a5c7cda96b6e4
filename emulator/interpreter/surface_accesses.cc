// suld.b and sust.b, on surface objects.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/generic_access.h"
#include "emulator/interpreter/texture_operands.h"

namespace emulator {
namespace {

// The operands are the elements of the value, followed by the ImageOperands.
struct SurfaceOptions {
  enum Boundary : std::uint8_t { kTrap, kClamp, kZero };

  ImageGeometry geometry;
  Boundary boundary;
  std::uint8_t element_bytes;
  std::uint8_t element_count;

  [[nodiscard]] unsigned bytes() const { return unsigned{element_bytes} * element_count; }
};

// Returns the address that `lane` accesses, or 0 if the access is out of bounds and has no effect.
std::uint64_t get_surface_address(const Texture& surface, Operands operands, unsigned lane,
                                  const Instruction& instruction, const Warp& warp) {
  const auto options = std::bit_cast<SurfaceOptions>(instruction.options);
  const auto read_source = [&](unsigned index) -> std::int64_t {
    return operands.get<std::int32_t>(options.element_count + index)[lane];
  };
  const Image& image = surface.levels.front();
  const std::int64_t bytes = options.bytes();
  const std::int64_t row_bytes = std::int64_t{image.extents[0]} * surface.format.bytes();
  const std::array position{read_source(kImageCoordinates), read_source(kImageCoordinates + 1),
                            read_source(options.geometry.is_layered ? kImageLayer : kImageCoordinates + 2)};
  const std::array<std::int64_t, 3> limits{(row_bytes / bytes - 1) * bytes, image.extents[1] - 1, image.extents[2] - 1};
  std::array<std::int64_t, 3> clamped{};
  for (std::size_t axis = 0; axis < 3; ++axis) clamped[axis] = std::min(std::max(position[axis], 0L), limits[axis]);
  if (clamped != position && options.boundary == SurfaceOptions::kTrap) {
    abort_launch(warp, instruction, lane, LaunchStatus::kIllegalAddress,
                 fmt::format("accesses ({}, {}, {}) in a surface of {} bytes by {} by {}", position[0], position[1],
                             position[2], row_bytes, image.extents[1], image.extents[2]),
                 "A bounds check is missing. The x coordinate of a surface is in bytes.");
  }
  if (clamped[0] < 0 || (clamped != position && options.boundary == SurfaceOptions::kZero)) return 0;
  return image.get_row_address(static_cast<std::uint64_t>(clamped[1]), static_cast<std::uint64_t>(clamped[2])) +
         static_cast<std::uint64_t>(clamped[0]);
}

template <AccessKind Kind>
void access_surface(Operands operands, LaneMask lanes, const Instruction& instruction, Warp& warp) {
  const auto options = std::bit_cast<SurfaceOptions>(instruction.options);
  LaneArray<std::uint64_t> addresses{};
  const auto* const handles = operands.get<std::uint64_t>(options.element_count + kImageHandle);
  for_each_distinct_value(handles, lanes, [&](LaneMask group, std::uint64_t handle) {
    const Texture& surface = find_texture(warp, instruction, group, handle, true);
    for_each_lane(group, [&](unsigned lane) {
      addresses[lane] = get_surface_address(surface, operands, lane, instruction, warp);
    });
  });
  const std::size_t register_bytes = std::max<std::size_t>(options.element_bytes, 4);
  const auto for_each_element = [&](LaneMask accessing_lanes, auto visit) {
    for (std::size_t index = 0; index < options.element_count; ++index) {
      for_each_lane(accessing_lanes, [&](unsigned lane) {
        visit(operands.get<std::byte>(index) + lane * register_bytes, lane, index * options.element_bytes);
      });
    }
  };
  if (Kind == AccessKind::kLoad) {
    for_each_element(lanes, [&](std::byte* element, unsigned /*lane*/, std::size_t /*offset*/) {
      std::memset(element, 0, register_bytes);
    });
  }
  lanes &= ~find_zero_lanes([&](unsigned lane) { return addresses[lane] == 0 ? 0U : 1U; });
  for_each_generic_request(
      warp, instruction, addresses.data(), lanes, options.bytes(), Kind, [&](const MemoryRequest& request) {
        for_each_element(request.lanes, [&](std::byte* element, unsigned lane, std::size_t offset) {
          std::byte* const data = request.get_data(lane) + offset;
          Kind == AccessKind::kLoad ? std::memcpy(element, data, options.element_bytes)
                                    : std::memcpy(data, element, options.element_bytes);
        });
      });
}

}  // namespace

std::optional<Semantics> select_surface_access(const ptx::Instruction& instruction, const NameLookup& /*lookup_name*/) {
  const bool is_store = instruction.text.starts_with("sust.b.");
  if (!is_store && !instruction.text.starts_with("suld.b.")) return std::nullopt;
  const std::optional<ImageGeometry> geometry = parse_image_geometry(instruction);
  const std::vector<ptx::Type> types = instruction.list_types();
  if (!geometry || types.size() != 1 || instruction.operands.size() != 2) return std::nullopt;
  const std::vector<TypedOperand> elements = flatten_operand(instruction.operands[is_store ? 1 : 0], types[0]);
  if (!std::has_single_bit(elements.size()) || elements.size() * types[0].bytes() > 16) return std::nullopt;

  const SurfaceOptions options{*geometry,
                               instruction.has_modifier("clamp")  ? SurfaceOptions::kClamp
                               : instruction.has_modifier("zero") ? SurfaceOptions::kZero
                                                                  : SurfaceOptions::kTrap,
                               static_cast<std::uint8_t>(types[0].bytes()), static_cast<std::uint8_t>(elements.size())};
  Semantics semantics{.handler = is_store ? access_surface<AccessKind::kStore> : access_surface<AccessKind::kLoad>,
                      .options = std::bit_cast<std::uint32_t>(options),
                      .dataflow = Dataflow::kCustom};
  (is_store ? semantics.sources : semantics.destinations) = elements;
  if (!add_image_operands(semantics, instruction.operands[is_store ? 0 : 1], *geometry, kWordType)) return std::nullopt;
  return semantics;
}

}  // namespace emulator
