#include "emulator/interpreter/matrix_fragment.h"

#include <algorithm>
#include <array>
#include <utility>

#include "emulator/interpreter/faults.h"
#include "emulator/interpreter/selection.h"

namespace emulator {

unsigned Fragment::element_bytes() const {
  static constexpr std::array<unsigned, 8> kBytes{2, 2, 4, 4, 8, 1, 1, 4};
  return kBytes[std::to_underlying(element)];
}

unsigned Fragment::register_count() const {
  if (shape.is_wmma && role != MatrixRole::kC && element == MatrixElement::kF16) return 8;
  return distinct_element_count() * element_bytes() / register_bytes();
}

// A fragment consists of tiles of 8 rows, in each of which four lanes share a row.
MatrixPosition Fragment::get_origin(unsigned index) const {
  const unsigned tile = index % distinct_element_count() / run_length();
  if (has_transposed_tiles()) return {index % 2, tile * 8};
  const unsigned tile_width = 4 * run_length();
  const unsigned tiles_per_row = column_count() / tile_width;
  const unsigned tiles_per_band = role == MatrixRole::kB && shape.n == 16 ? 1 : std::min(row_count() / 8, 2U);
  const unsigned band = tile / (tiles_per_band * tiles_per_row);
  return {(band * tiles_per_band + tile % tiles_per_band) * 8,
          tile / tiles_per_band % tiles_per_row * tile_width + index % run_length()};
}

MatrixPosition Fragment::get_displacement(unsigned lane) const {
  if (has_transposed_tiles()) return {lane % 4 * 2, lane / 4};
  return {lane / 4, lane % 4 * run_length()};
}

std::optional<MatrixShape> parse_matrix_shape(const ptx::Instruction& instruction) {
  static constexpr std::pair<std::string_view, MatrixShape> kShapes[] = {
      {"m16n16k16", {16, 16, 16}}, {"m32n8k16", {32, 8, 16}}, {"m8n32k16", {8, 32, 16}}, {"m16n16k8", {16, 16, 8}},
      {"m8n8k4", {8, 8, 4}},       {"m8n8k16", {8, 8, 16}},   {"m16n8k4", {16, 8, 4}},   {"m16n8k8", {16, 8, 8}},
      {"m16n8k16", {16, 8, 16}},   {"m16n8k32", {16, 8, 32}}};
  for (auto [name, shape] : kShapes) {
    shape.is_wmma = instruction.opcode == "wmma";
    if (instruction.has_modifier(name)) return shape;
  }
  return std::nullopt;
}

std::vector<MatrixElement> parse_matrix_elements(const ptx::Instruction& instruction) {
  static constexpr std::array<std::string_view, 8> kNames{"f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32"};
  std::vector<MatrixElement> elements;
  for (const std::string_view modifier : instruction.modifiers) {
    if (!ptx::parse_type(modifier)) continue;
    const auto* const name = std::ranges::find(kNames, modifier);
    if (name == kNames.end()) return {};
    elements.push_back(static_cast<MatrixElement>(name - kNames.begin()));
  }
  return elements;
}

bool append_fragment(std::vector<TypedOperand>& list, const ptx::Operand& operand, Fragment fragment) {
  const auto registers = flatten_operand(operand, fragment.register_bytes() == 8 ? kDoubleWordType : kWordType);
  list.append_range(registers);
  return registers.size() == fragment.register_count() && fragment.column_count() % (4 * fragment.run_length()) == 0;
}

// The instruction waits as a warp function does, whose last operand is the member mask.
Semantics require_whole_warp(Semantics semantics) {
  semantics.offset = static_cast<std::int32_t>(semantics.destinations.size() + semantics.sources.size());
  semantics.sources.push_back({make_literal(kAllLanes), kWordType});
  semantics.dataflow = Dataflow::kCustom;
  semantics.control = Control::kPaths;
  return semantics;
}

bool wait_for_whole_warp(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes == kAllLanes) return true;
  if (lanes == warp.live_lanes) {
    abort_launch(
        warp, instruction, get_first_lane(lanes), LaunchStatus::kTrapped,
        "executes a matrix instruction in a warp that has fewer than 32 live threads",
        "Every lane must execute it, so the block size must be a multiple of 32 and no lane may return early.");
  }
  warp.current.wait = Wait::kCollective;
  return false;
}

}  // namespace emulator
